import { join, resolve } from "node:path";
import manifest from "../package.json";

/** The folder of Maven's package, by VS Code's name for the platform. */
const PLATFORMS: Partial<Record<string, string>> = {
  "linux-x64": "linux-x86_64",
  "linux-arm64": "linux-arm64",
  "darwin-x64": "macosx-x86_64",
  "darwin-arm64": "macosx-arm64",
  "win32-x64": "windows-x86_64",
};

export const extension = resolve(__dirname, "..");
export const repository = resolve(extension, "..");

/** It has more in its frame than the example of that name. */
export const coroutine = join(repository, "tests", "src", "test", "resources", "coroutine.ll");

export const target = `${process.platform}-${process.arch}`;
export const vsix = join(extension, "dist", `irlens-${target}-${manifest.version}.vsix`);
export const universalVsix = join(extension, "dist", `irlens-universal-${manifest.version}.vsix`);
export const universalServer = packageFor("universal");

function packageFor(platform: string): string {
  return join(repository, "lsp-server", "target", `irlens-${platform}`, "irlens");
}

export function serverPackage(): string {
  const platform = PLATFORMS[target];
  if (platform === undefined) {
    throw new Error(
      `irlens has no package for ${target}, only for ${Object.keys(PLATFORMS).join(", ")}.`,
    );
  }
  return process.env.IRLENS_DIST ?? packageFor(platform);
}
