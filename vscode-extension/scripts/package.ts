import { existsSync } from "node:fs";
import { cp, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import manifest from "../package.json";
import { bundle } from "./bundle";
import {
  extension,
  repository,
  serverPackage,
  target,
  universalServer,
  universalVsix,
  vsix,
} from "./locations";
import { thirdPartyNotices } from "./third-party";

const ASSETS = ["README.md", "language", "media", "schemas", "syntaxes", "walkthrough"];

/** Without a platform the .vsix installs on any. */
async function pack(server: string, packagePath: string, platform?: string): Promise<void> {
  if (!existsSync(join(server, "lib", "irlens.jar"))) {
    throw new Error(`${server} holds no server. Run "mvn package" first, or set IRLENS_DIST.`);
  }
  const stage = join(extension, "dist", "stage");
  await rm(stage, { recursive: true, force: true });
  const bundled = await bundle(join(stage, "out"));
  await Promise.all([
    ...ASSETS.map((name) => cp(join(extension, name), join(stage, name), { recursive: true })),
    // A .vsix cannot hold links, and the Java runtime has some.
    cp(server, join(stage, "server"), {
      recursive: true,
      dereference: true,
      // The archive of classes holds only where it was made.
      filter: (file) => !basename(file).startsWith("irlens.jsa"),
    }),
    cp(join(repository, "LICENSE"), join(stage, "LICENSE")),
    writeFile(join(stage, "ThirdPartyNotices.txt"), thirdPartyNotices(bundled)),
    writeFile(join(stage, ".vscodeignore"), ""),
    writeFile(
      join(stage, "package.json"),
      JSON.stringify({ ...manifest, scripts: undefined, devDependencies: undefined }, null, 2),
    ),
  ]);
  await createVSIX({
    cwd: stage,
    packagePath,
    target: platform,
    dependencies: false,
    allowMissingRepository: true,
  });
  await rm(stage, { recursive: true });
}

async function main(): Promise<void> {
  await pack(serverPackage(), vsix, target);
  await pack(universalServer, universalVsix);
}

main().catch((failure: unknown) => {
  console.error(failure instanceof Error ? failure.message : failure);
  process.exitCode = 1;
});
