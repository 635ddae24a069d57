import { chmodSync, existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Executable } from "vscode-languageclient/node";

/** How to start the server in a package's folder. It skips bin/irlens, which needs a shell. */
export function launchOf(home: string, javaOptions: string[]): Executable {
  const java = join(home, "runtime", "bin", process.platform === "win32" ? "java.exe" : "java");
  if (!existsSync(java)) {
    throw new Error(
      `${java} does not exist. Check the setting irlens.server.path, or install the .vsix for ${process.platform}-${process.arch}.`,
    );
  }
  if (process.platform !== "win32") {
    [java, join(home, "runtime", "lib", "jspawnhelper")].forEach(makeExecutable);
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
      join(home, "lib", "irlens.jar"),
      "lsp",
    ],
    options: { env: withUnicodeLocale(process.env) },
  };
}

/** A .vsix that was packed or unpacked on Windows has lost its file modes. */
function makeExecutable(file: string): void {
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  if (mode !== undefined && (mode & 0o100) === 0) {
    chmodSync(file, mode | 0o111);
  }
}

/** In the C locale Java cannot open a file whose name is not ASCII. */
function withUnicodeLocale(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const locale = [env.LC_ALL, env.LC_CTYPE, env.LANG].find(Boolean) ?? "C";
  return locale === "C" || locale === "POSIX" ? { ...env, LC_ALL: "C.UTF-8" } : env;
}
