import { join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { extension } from "./locations";

/** Builds the extension and its webviews, and gives the files that went into them. */
export async function bundle(out: string): Promise<string[]> {
  const common = {
    absWorkingDir: extension,
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2023",
  } satisfies BuildOptions;
  const results = await Promise.all([
    build({
      ...common,
      entryPoints: ["src/extension.ts"],
      outdir: out,
      platform: "node",
      external: ["vscode"],
      keepNames: true,
    }),
    build({
      ...common,
      entryPoints: {
        frame: "webview/frame/main.ts",
        graph: "webview/graph/main.ts",
        resources: "webview/resources/main.ts",
        whatIf: "webview/comparison/what-if.ts",
        acrossTargets: "webview/comparison/across-targets.ts",
        timeline: "webview/timeline/main.ts",
        "layout-worker": "elkjs/lib/elk-worker.min.js",
      },
      outdir: join(out, "webview"),
    }),
  ]);
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
