import { execFile } from "node:child_process";
import { chmodSync, existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

const JAVA = process.platform === "win32" ? "java.exe" : "java";
const OLDEST = 17;

/**
 * The Java for the package in a folder: the chosen one, its own, or the first of JAVA_HOME and PATH
 * that is new enough.
 */
export async function findJava(home: string, chosenHome: string): Promise<string> {
  const own = join(home, "runtime", "bin", JAVA);
  if (chosenHome === "" && existsSync(own)) {
    if (process.platform !== "win32") {
      [own, join(home, "runtime", "lib", "jspawnhelper")].forEach(makeExecutable);
    }
    return own;
  }
  const folders =
    chosenHome === ""
      ? [join(process.env.JAVA_HOME ?? "", "bin"), ...(process.env.PATH ?? "").split(delimiter)]
      : [join(chosenHome, "bin")];
  let found = chosenHome === "" ? "none was found" : `there is none in ${chosenHome}`;
  // A relative folder would lead into the workspace.
  for (const java of folders.filter(isAbsolute).map((folder) => join(folder, JAVA))) {
    const version = await versionOf(java);
    if (version >= OLDEST) {
      return java;
    } else if (version > 0) {
      found = `${java} is Java ${version}`;
    }
  }
  throw new Error(
    `irlens needs Java ${OLDEST} or newer, and ${found}. Install one, and put it on PATH or name its folder in the setting irlens.server.javaHome.`,
  );
}

/** The major version, or 0 for what does not run. */
async function versionOf(java: string): Promise<number> {
  const printed = await promisify(execFile)(java, ["-version"]).catch(() => undefined);
  return Number(/version "(?:1\.)?(\d+)/.exec(printed?.stderr ?? "")?.[1] ?? 0);
}

/** A .vsix that was packed or unpacked on Windows has lost its file modes. */
function makeExecutable(file: string): void {
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  if (mode !== undefined && (mode & 0o100) === 0) {
    chmodSync(file, mode | 0o111);
  }
}
