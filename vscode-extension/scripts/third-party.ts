import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { extension } from "./locations";

interface Manifest {
  name: string;
  version: string;
  license: string;
  repository: string | { url: string };
}

/** The licences of the npm packages that the bundled files belong to. */
export function thirdPartyNotices(bundled: string[]): string {
  const folders = new Set(
    bundled.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
  );
  return [
    "The extension's scripts include the packages below, unchanged but for minification.\n" +
      "The licences of the server, its Java runtime and LLVM are in server/licenses and server/runtime/legal.\n",
    ...[...folders].sort().map((folder) => noticeOf(join(extension, folder))),
  ].join(`\n${"=".repeat(80)}\n`);
}

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const { name, version, license, repository } = JSON.parse(read("package.json")) as Manifest;
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|thirdpartynotices)/i.test(file));
  if (files.length === 0) {
    throw new Error(`${name} has no licence file to ship.`);
  }
  const source = typeof repository === "string" ? repository : repository.url;
  return [`${name} ${version} (${license})\nSource: ${source}\n`, ...files.map(read)].join("\n");
}
