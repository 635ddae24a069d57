import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import type { Locator } from "playwright-core";
import { extension } from "../scripts/locations";
import { whyNoWorkbench, Workbench } from "./workbench";

const PIPELINE = "cgscc(inline),function(instcombine)";

describe("from a result to its pass", { skip: whyNoWorkbench() }, () => {
  let code: Workbench;

  const row = (text: string | RegExp) =>
    code.page.locator(".sidebar").getByRole("treeitem").filter({ hasText: text }).first();
  const diffLine = (side: "original" | "modified", text: string): Locator =>
    code.page.locator(`.monaco-diff-editor .editor.${side} .view-line`, { hasText: text }).first();

  before(async () => {
    code = await Workbench.start({
      files: [join(extension, "test", "fixtures", "inlined.ll")],
      settings: { "irlens.passes": PIPELINE },
    });
  });
  afterEach(async (test) => {
    await code.page.screenshot({ path: join(extension, "dist", "failures", `${test.name}.png`) });
    await code.page.keyboard.press("Escape");
  });
  after(() => code.stop());

  it("leads from a changed figure to the responsible diff in two clicks", async () => {
    await code.open("inlined.ll");
    await code.run("irlens: Pin a Base...");
    await code.pick("Another pipeline...");
    await code.answer("default<O1>", "function(instcombine)");
    await code.source.locator(".codelens-decoration", { hasText: "B stack (+8192)" }).waitFor();

    await code.source.getByText("Differs from function(instcombine)").click();
    await row("First after InlinerPass").click();
    await diffLine("modified", "alloca [8192 x i8]").waitFor();
    await row(/8 → 8200 stackBytes.*from the middle end/).waitFor();
  });

  it("blames the inliner for a stack frame", async () => {
    await code.open("inlined.ll");
    await code.quickFix(3, 15, "Find the passes to blame");
    await row("8200 → 8 without inline").click();
    await diffLine("modified", "alloca [8192 x i8]").waitFor();
  });

  it("tells an instruction's history, and the pass that made a line", async () => {
    await code.open("inlined.ll");
    await code.goTo(4);
    await code.run("irlens: Find the Passes That Change This Instruction");
    await row("replaces %size by %size = shl").click();
    await diffLine("modified", "shl i32").waitFor();

    await code.open("inlined.ll");
    await code.run("irlens: Show Optimised IR");
    await code.line(code.beside, "alloca [8192").click();
    await code.run("irlens: Find the Pass That Made This Line");
    await row(/InlinerPass.*makes %buffer.i = alloca/).waitFor();
  });

  it("has a timeline and a list of passes that follow edits", async () => {
    await code.open("inlined.ll");
    await code.goTo(4);
    await code.run("irlens: Explore Passes");
    await row(/\+\d InlinerPass/).waitFor();
    await code.run("irlens: Show the Timeline of Passes");
    const inliner = code.webview.locator("tr", { hasText: "InlinerPass" });
    assert.equal(await inliner.locator("td").nth(4).textContent(), "1");
    await code.page.screenshot({ path: join(extension, "dist", "failures", "timeline.png") });

    await code.goTo(5, 30);
    await code.page.keyboard.type(" noinline");
    await inliner.waitFor({ state: "detached" });
    await row(/\+\d InlinerPass/).waitFor({ state: "detached" });
    await code.webview.locator("tr", { hasText: "InstCombinePass" }).first().click();
    await diffLine("modified", "shl i32").waitFor();
  });
});
