import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { extension, repository } from "../scripts/locations";
import { whyNoWorkbench, Workbench } from "./workbench";

const TOOLS = join(repository, "passes", "target", "llvm");
const CRASH = "opt -passes=trigger-crash-function -disable-output";
const FUNCTION = "define void @f() {\n  ret void\n}\n";

describe("what is not a module", { skip: whyNoWorkbench() }, () => {
  let code: Workbench;

  const notice = (text: string) => code.page.locator(".notification-toast", { hasText: text });

  async function click(name: string): Promise<void> {
    await code.run("View: Close All Editor Groups");
    await code.page.getByRole("treeitem", { name, exact: true }).click();
  }

  function assemble(folder: string, text: string): void {
    execFileSync(join(TOOLS, "llvm-as"), ["-o", join(folder, "a.bc")], { input: text });
  }

  before(async () => {
    const folder = mkdtempSync(join(tmpdir(), "irlens-inputs-"));
    assemble(folder, "define void @f() {\n  %idle = alloca i8\n  ret void\n}\n");
    writeFileSync(join(folder, "mail.txt"), "See:\n\n> %y = add i32 %x, 1\n> ret i32 %y\n");
    const llc = ["-print-after-all", "-filetype=null"];
    const { stderr } = spawnSync(join(TOOLS, "llc"), llc, {
      input: FUNCTION + FUNCTION.replace("@f", "@g"),
    });
    writeFileSync(join(folder, "llc.log"), stderr);
    const files = readdirSync(folder).map((name) => join(folder, name));
    code = await Workbench.start({ trusted: true, files });
    rmSync(folder, { recursive: true });
  });
  afterEach(async (test) => {
    if ("passed" in test && test.passed === false) {
      await code.page.screenshot({ path: join(extension, "dist", "failures", `${test.name}.png`) });
    }
    await code.page.keyboard.press("Escape");
  });
  after(() => code.stop());

  it("opens bitcode as text with findings, follows the file and saves it", async () => {
    await click("a.bc");
    await code.source.locator(".squiggly-inline-unnecessary", { hasText: "%idle" }).waitFor();
    await code.source.locator(".tab", { hasText: /a\.bc$/ }).waitFor({ state: "detached" });
    assemble(code.folder, FUNCTION.replace("@f", "@rebuilt"));
    await code.line(code.source, "@rebuilt").waitFor();
    await code.run("irlens: Save Bitcode as Text");
    await code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await code.source.locator('.monaco-editor[data-uri$="/a.ll"]').waitFor();
    assert.match(readFileSync(join(code.folder, "a.ll"), "utf8"), /define void @rebuilt/);
  });

  it("triages the clipboard, and tries the test that is picked", async () => {
    mkdirSync(join(code.folder, "test"));
    writeFileSync(join(code.folder, "test", "t.ll"), `\n\n; RUN: ${CRASH} < %s\n${FUNCTION}`);
    const log = [
      "******************** TEST 'LLVM :: t.ll' FAILED ********************",
      "# RUN: at line 3",
      `/b/bin/${CRASH} < /s/test/t.ll`,
      "# | Stack dump:",
      '# | 1.\tRunning pass "trigger-crash-function" on function "f"',
    ];
    await code.run("View: Close All Editor Groups");
    await code.page.evaluate((text) => navigator.clipboard.writeText(text), log.join("\n"));
    await code.run("irlens: Triage Log on the Clipboard");
    await code.pick("t.ll, RUN line 3");
    await code.cursorAt(3);
    await notice("It fails in the same way").waitFor();
    await code.line(code.beside, "crashed in trigger-crash-function on @f").waitFor();
  });

  it("lists the passes of a log, with their diffs", async () => {
    await click("llc.log");
    await code.line(code.source, "IR Dump").waitFor();
    await code.run("irlens: Show Passes in Log");
    await code.pick("g");
    await code.page
      .locator(".sidebar")
      .getByRole("treeitem")
      .filter({ hasText: "Instruction Selection" })
      .first()
      .click();
    await code
      .line(
        code.page.locator(".monaco-diff-editor .editor.modified"),
        "Machine code for function g",
      )
      .waitFor();
    await code.run("View: Show Explorer");
  });

  // The unsaved module would hold up any test after it.
  it("makes a module of the IR in a mail", async () => {
    await click("mail.txt");
    await code.line(code.source, "See:").waitFor();
    await code.run("irlens: Make This a Module");
    await code.line(code.source, "define i32 @fragment(i32 %x)").waitFor();
    await notice("accepts it").waitFor();
  });
});
