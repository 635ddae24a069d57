import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { extension } from "../scripts/locations";
import { whyNoWorkbench, Workbench } from "./workbench";

/** A typist's pause, in which suggestions open and the line is coloured. */
const PAUSE_MILLISECONDS = 150;

/** The editor stores its layout a while after each change. */
const STORING_MILLISECONDS = 5500;

describe("a day's use", { skip: whyNoWorkbench() }, () => {
  let code: Workbench;

  const group = (index: number) => code.page.locator(".editor-group-container").nth(index);

  /** The editor colours when it is idle, and outdents only below lines that it has coloured. */
  const pause = async () => {
    await code.page.waitForTimeout(PAUSE_MILLISECONDS);
    await code.page.evaluate("new Promise((done) => requestIdleCallback(done))");
  };

  before(async () => {
    code = await Workbench.start({
      trusted: true,
      settings: {
        "editor.quickSuggestions": undefined,
        "editor.suggestOnTriggerCharacters": undefined,
      },
    });
  });
  afterEach(async (test) => {
    await code.page.screenshot({ path: join(extension, "dist", "failures", `${test.name}.png`) });
    await code.page.keyboard.press("Escape");
  });
  after(() => code.stop());

  it("gives a function as it is typed", async () => {
    const text = readFileSync(join(extension, "test", "fixtures", "typed.ll"), "utf8");
    const file = join(code.folder, "dead-code.ll");
    writeFileSync(file, "");
    await code.open("dead-code.ll");
    await code.source.locator(".view-lines").click();
    await code.page.keyboard.type("define");
    await code.source.locator(".squiggly-error").first().waitFor();
    await code.page.keyboard.press("Control+A");
    for (const line of text.trimEnd().split("\n")) {
      await code.page.keyboard.type(line.trim(), { delay: 5 });
      await pause();
      if (line.endsWith("br label %loop")) {
        await code.page.locator(".suggest-widget.visible", { hasText: "%loop.header" }).waitFor();
      }
      await code.page.keyboard.press("Enter");
      await pause();
    }
    await code.page.keyboard.press("Control+A");
    await code.page.keyboard.press("Control+C");
    assert.equal(await code.page.evaluate(() => navigator.clipboard.readText()), text);
  });

  it("keeps two targets' assembly side by side, through a reopening and a reload", async () => {
    await code.open("portable.ll");
    await code.run("irlens: Compile to PTX");
    await code.line(group(1), ".target").waitFor();
    await code.run("irlens: Compile to GCN");
    await code.line(group(2), "amdgcn_target").waitFor();
    await code.source.locator(".tab.active").click();
    await code.run("irlens: Show Control-Flow Graph");
    await code.webview.locator(".block").first().waitFor();

    await code.page.waitForTimeout(STORING_MILLISECONDS);
    await code.page.reload();
    await code.line(group(2), "amdgcn_target").waitFor();
    await group(1).locator(".tab", { hasText: "sm_" }).waitFor();
    await group(1).locator(".tab", { hasText: "Control Flow" }).click();
    await code.webview.locator(".block").first().waitFor();

    await code.goTo(5);
    await code.page.keyboard.type("oops ");
    await code.page.waitForTimeout(STORING_MILLISECONDS);
    await code.page.reload();
    await code.page.locator(".notification-toast", { hasText: "views come back" }).waitFor();
    await code.goTo(5);
    await code.run("Delete All Right");
    await code.page.keyboard.type("%empty = icmp eq i32 %n, 0");
    await code.line(group(2), "amdgcn_target").waitFor();

    await code.run("View: Close All Editor Groups");
    await code.open("spill.ll");
    await code.run("irlens: Compile to GCN");
    await code.line(code.beside, "copy_rows").waitFor();
    await code.source.locator(".tab.active .codicon-close").click();
    await code.page.locator(".view-line [class*=TextEditorDecorationType]").first().waitFor();
    const file = join(code.folder, "spill.ll");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("copy_rows", "renamed_rows"));
    await code.page.getByRole("treeitem", { name: "spill.ll", exact: true }).click();
    await code.settle();
    await code.page.locator(".tab", { hasText: "amdgcn" }).click();
    await code.line(code.page.locator('[data-uri^="irlens-assembly"]'), "renamed_rows").waitFor();
  });

  it("sorts by function, and tells whose toolchain is in force", async () => {
    const frame = (name: string) =>
      `define void @${name}() {\n  %a = alloca [256 x i8]\n  store volatile i8 0, ptr %a\n  ret void\n}\n`;
    writeFileSync(join(code.folder, "dead-code.ll"), frame("zeta") + frame("alpha"));
    writeFileSync(join(code.folder, "irlens.json"), '{ "llvm": "bundled" }');
    await code.open("dead-code.ll");
    await code.line(code.source, "@zeta").click();
    await code.run("irlens: Show Resources and Register Pressure");
    await code.webview.locator("th button").first().click();
    assert.deepEqual(await code.webview.locator("td.name a").allTextContents(), ["alpha", "zeta"]);

    await code.status.click();
    await code.page.locator(".quick-input-list").getByText("bundled, from irlens.json").click();
    await code.pick("Automatic");
    await code.page
      .locator(".notification-toast", { hasText: "this file keeps bundled" })
      .waitFor();
  });
});
