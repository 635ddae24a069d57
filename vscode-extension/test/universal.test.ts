import assert from "node:assert/strict";
import { existsSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { extension, universalVsix } from "../scripts/locations";
import { whyNoWorkbench, Workbench } from "./workbench";

const LLVM = "/usr/lib/llvm-22/bin";
const MOST_BYTES = 30_000_000;

const java = process.env.PATH?.split(delimiter)
  .map((folder) => join(folder, "java"))
  .find(existsSync);
const missing =
  whyNoWorkbench() ??
  (java !== undefined && existsSync(LLVM) ? undefined : "Java or LLVM 22 is not installed");

/** Each test goes on from the one before, as a user installs what the messages ask for. */
describe("the universal extension", { skip: missing }, () => {
  let code: Workbench;

  const expectNotice = (hasText: string | RegExp) =>
    code.page.locator(".notification-toast", { hasText }).waitFor();

  before(async () => {
    code = await Workbench.start({
      vsix: universalVsix,
      settings: {
        "irlens.llvm": undefined,
        "irlens.server.javaOptions": ["-Dirlens.packageFolders="],
      },
    });
  });
  afterEach(async (test) => {
    await code.page.screenshot({ path: join(extension, "dist", "failures", `${test.name}.png`) });
  });
  after(() => code.stop());

  it("is small", () => {
    assert.ok(statSync(universalVsix).size <= MOST_BYTES);
  });

  it("asks for Java", async () => {
    await code.page.getByRole("treeitem", { name: "spill.ll", exact: true }).click();
    await expectNotice("irlens needs Java 17 or newer, and none was found.");
  });

  it("names a Java that is too old, for which a script stands in", async () => {
    const script = `#!/bin/sh\necho 'openjdk version "1.8.0_392"' >&2\n`;
    writeFileSync(join(code.home, "bin", "java"), script, { mode: 0o755 });
    await code.run("irlens: Restart Server");
    await expectNotice(/bin\/java is Java 8\./);
  });

  it("asks for LLVM", async () => {
    rmSync(join(code.home, "bin", "java"));
    symlinkSync(java ?? "", join(code.home, "bin", "java"));
    await code.run("irlens: Restart Server");
    await code.source.locator(".squiggly-error").first().waitFor();
    await code.run("Problems: Focus on Problems View");
    await code.page.locator(".markers-panel", { hasText: "irlens needs opt and llc" }).waitFor();
  });

  it("shows a spill and its assembly with LLVM 22 on the PATH", async () => {
    for (const tool of ["opt", "llc", "llvm-as"]) {
      symlinkSync(join(LLVM, tool), join(code.home, "bin", tool));
    }
    await code.run("irlens: Restart Server");
    await code.status.getByText(/LLVM 22\./).waitFor();
    await code.page.locator(".markers-panel", { hasText: "@copy_rows spills" }).waitFor();
    await code.choose("Show Code", "Compile to GCN");
    await code.line(code.beside, "amdgcn_target").waitFor();
  });
});
