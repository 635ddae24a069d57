import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Executable } from "vscode-languageclient/node";

/** How to start the server in a package's folder. It skips bin/irlens, which needs a shell. */
export function launchOf(home: string, java: string, javaOptions: string[]): Executable {
  const jar = join(home, "lib", "irlens.jar");
  if (!existsSync(jar)) {
    throw new Error(`${jar} does not exist. Check the setting irlens.server.path.`);
  }
  const ownOptions = join(home, "lib", "jvm.options");
  const classes = join(home, "lib", "irlens.jsa");
  return {
    command: java,
    args: [
      ...(existsSync(ownOptions)
        ? [`@${ownOptions}`]
        : ["-Xlog:disable", "-Xss16m", "-XX:+UseSerialGC", "-XX:-UsePerfData"]),
      ...(existsSync(classes) ? [`-XX:SharedArchiveFile=${classes}`] : []),
      `-Dirlens.classes=${classes}`,
      `-Dirlens.bundled=${join(home, "llvm")}`,
      `-Dirlens.docs=${join(home, "docs")}`,
      `-Djava.io.tmpdir=${tmpdir()}`,
      ...javaOptions,
      "-jar",
      jar,
      "lsp",
    ],
    options: { env: withUnicodeLocale(process.env) },
  };
}

/** In the C locale Java cannot open a file whose name is not ASCII. */
function withUnicodeLocale(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const locale = [env.LC_ALL, env.LC_CTYPE, env.LANG].find(Boolean) ?? "C";
  return locale === "C" || locale === "POSIX" ? { ...env, LC_ALL: "C.UTF-8" } : env;
}
