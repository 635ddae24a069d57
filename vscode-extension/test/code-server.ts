import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const prefix = process.env.IRLENS_CODE_SERVER ?? "";
const node = join(prefix, "bin", "node");
const entry = join(prefix, "share", "code-server", "out", "node", "entry.js");

export function whyNoCodeServer(): string | undefined {
  return prefix !== "" && existsSync(entry)
    ? undefined
    : "IRLENS_CODE_SERVER does not name a conda prefix that has code-server";
}

/** A VS Code of its own in a folder, with a .vsix installed. Its PATH is the empty folder `bin`. */
export class CodeServer {
  private constructor(
    readonly url: string,
    private readonly child: ChildProcess,
  ) {}

  static async start(
    home: string,
    vsix: string,
    settings: object,
    flags: string[],
  ): Promise<CodeServer> {
    const data = join(home, "data");
    const emptyPath = join(home, "bin");
    await mkdir(emptyPath, { recursive: true });
    await mkdir(join(data, "User"), { recursive: true });
    await writeFile(join(data, "User", "settings.json"), JSON.stringify(settings));
    // VSCODE_CLI keeps VS Code from taking the PATH of a login shell.
    const env = { HOME: home, PATH: emptyPath, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}" };
    const common = [
      entry,
      `--config=${join(home, "config.yaml")}`,
      `--user-data-dir=${data}`,
      `--extensions-dir=${join(home, "extensions")}`,
    ];
    await promisify(execFile)(node, [...common, "--install-extension", vsix], { env });

    const disabled = ["telemetry", "update-check", "getting-started-override", "proxy"].map(
      (name) => `--disable-${name}`,
    );
    const child = spawn(
      node,
      [...common, "--bind-addr=127.0.0.1:0", "--auth=none", ...disabled, ...flags],
      {
        env,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    process.once("exit", () => endGroup(child));
    ["SIGINT", "SIGTERM"].forEach((signal) => process.once(signal, () => process.exit(1)));
    const printed = [];
    for await (const line of createInterface(child.stdout)) {
      printed.push(line);
      const url = /listening on (http:\S+)/.exec(line)?.[1];
      if (url !== undefined) {
        setImmediate(() => child.stdout.resume());
        return new CodeServer(url, child);
      }
    }
    throw new Error(`code-server ended before it listened:\n${printed.join("\n")}`);
  }

  async stop(): Promise<void> {
    if (endGroup(this.child)) {
      await once(this.child, "exit");
    }
  }
}

/** The group holds the extension host and the language server too. */
function endGroup({ pid, exitCode, signalCode }: ChildProcess): boolean {
  return (
    pid !== undefined && exitCode === null && signalCode === null && process.kill(-pid, "SIGKILL")
  );
}
