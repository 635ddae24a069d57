import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import type { Locator } from "playwright-core";
import { coroutine, extension } from "../scripts/locations";
import { whyNoWorkbench, Workbench } from "./workbench";

const MARK = "[class*=TextEditorDecorationType]";

/** The editor has nothing on its PATH, so a setting gives it the CUDA tools of ours. */
const cudaTools = process.env.PATH?.split(delimiter).find((folder) =>
  ["ptxas", "nvdisasm"].every((tool) => existsSync(join(folder, tool))),
);
const noCuda = cudaTools === undefined ? "ptxas and nvdisasm are not on the PATH" : undefined;

const missing = whyNoWorkbench();
if ((missing ?? noCuda) !== undefined && process.env.IRLENS_REQUIRE_TOOLS === "true") {
  throw new Error(`The tests cannot run: ${missing ?? noCuda}.`);
}

/** Fails unless the thing comes to be seen, with the text if one is given. */
async function expectShown(thing: Locator, text?: string | RegExp): Promise<void> {
  await thing.filter({ hasText: text }).first().waitFor();
}

async function expectGone(thing: Locator): Promise<void> {
  await thing.first().waitFor({ state: "detached" });
}

function colourOf(text: Locator): Promise<string> {
  return text.evaluate((element) => getComputedStyle(element).color);
}

/** The marks on whole lines of an editor. */
function markedLines(group: Locator): Locator {
  return group.locator(`.view-overlays ${MARK}`);
}

async function expectMarked(code: Workbench, group: Locator, text: string): Promise<void> {
  const top = await code.line(group, text).evaluate((line) => line.style.top);
  await expectShown(
    group
      .locator(`.view-overlays > [style*="top:${top}"], .view-overlays > [style*="top: ${top}"]`)
      .locator(MARK),
  );
}

describe("the installed extension", { skip: missing }, () => {
  let code: Workbench;

  before(async () => {
    const fixtures = join(__dirname, "fixtures");
    code = await Workbench.start({
      files: [coroutine, ...readdirSync(fixtures).map((name) => join(fixtures, name))],
      settings: cudaTools === undefined ? {} : { "irlens.cuda": dirname(cudaTools) },
    });
  });
  afterEach(async (test) => {
    if ("passed" in test && test.passed === false) {
      await code.page.screenshot({ path: join(extension, "dist", "failures", `${test.name}.png`) });
    }
    await code.page.keyboard.press("Escape");
  });
  after(() => code.stop());

  it("runs on its own Java and LLVM, and fades a dead alloca", async () => {
    await code.open("dead-code.ll");
    await expectShown(code.status, /LLVM 20\./);
    await expectShown(code.source.locator(".squiggly-inline-unnecessary"), "%log");
    await expectShown(await code.hover(3, 5), "dead-alloca");
  });

  it("shows an error as it is typed, until it is mended", async () => {
    await code.goTo(7, 24);
    await code.page.keyboard.type("x");
    await expectShown(code.source.locator(".squiggly-error"));
    await expectShown(await code.hover(7, 23), "%bx");
    await code.page.keyboard.press("Escape");
    await code.goTo(7, 25);
    await code.page.keyboard.press("Backspace");
    await expectGone(code.source.locator(".squiggly-error"));
  });

  it("warns of a spill", async () => {
    await code.open("spill.ll");
    await expectShown(code.source.locator(".squiggly-warning"));
    await expectShown(await code.hover(6, 30), /spills \d+ VGPRs/);
  });

  it("compiles to GCN for the file's own target, and marks the spills", async () => {
    await code.goTo(10);
    await code.run("irlens: Compile to GCN");
    await expectShown(code.beside.locator(".tab"), "spill.gfx908.amdgcn");
    await expectShown(code.line(code.beside, "buffer_store_dword"));
    await code.goTo(1);
    await expectGone(markedLines(code.source));
    await expectMarked(code, code.beside, "Folded Spill");
  });

  it("says why a kernel does not compile for another family", async () => {
    await code.run("irlens: Compile to PTX");
    await expectShown(code.page.locator(".notification-toast"), /amdgcn/);
    await code.run("Notifications: Clear All Notifications");
  });

  it("names the target of the graph's spills", async () => {
    await code.goTo(10);
    await code.run("irlens: Show Control-Flow Graph");
    await expectShown(code.webview.locator("body"), "spills on gfx908");
    await code.run("View: Close Editors in Other Groups");
  });

  it("charts the pressure, and lists the registers", async () => {
    await code.run("irlens: Show Resources and Register Pressure");
    await expectShown(code.webview.locator("h2"), "gfx908 after default<O2>");
    await expectShown(code.webview.locator("td.costly"), /^\d+$/);
    await code.goTo(7);
    await expectShown(code.webview.locator(".reading"), "Line 7:");
    await code.webview.locator("p.peak a").click();
    await code.cursorAt(10);
  });

  it("shows the pressure in the gutter, until it is switched off", async () => {
    const bars = code.source.locator(`.glyph-margin-widgets ${MARK}`);
    await code.run("irlens: Toggle Register Pressure in the Gutter");
    await expectShown(bars);
    await code.run("irlens: Toggle Register Pressure in the Gutter");
    await expectGone(bars);
  });

  it("compares targets, and opens their assemblies side by side", async () => {
    await code.open("spill.ll");
    await code.goTo(10);
    await code.run("irlens: Compare Across Targets...");
    await code.page.getByPlaceholder("Which GPUs?").press("Enter");
    await expectShown(code.webview.locator("td.way"), /gfx1100.*limited by/);
    await code.webview.getByRole("button", { name: "Open Side by Side" }).click();
    const groups = code.page.locator(".editor-group-container");
    await expectShown(groups.nth(2).locator(".tab"), "spill.gfx908");
    await expectShown(groups.nth(5).locator(".tab"), "spill.gfx1100");
  });

  it("applies the change that was seen to end the spills", async () => {
    await code.open("spill.ll");
    await code.goTo(10);
    await code.run("irlens: What If");
    await code.webview.locator("tr.current").getByRole("button", { name: "Apply" }).click();
    await expectShown(code.webview.locator("p.verdict"), "It does not spill");
    await code.goTo(10);
    await code.goTo(2);
    await code.page.keyboard.press("Control+z");
    await expectShown(code.webview.locator("p.verdict"), "least restrictive");
  });

  it("compiles to SASS, and links its lines", { skip: noCuda }, async () => {
    await code.open("portable.ll");
    await code.goTo(15);
    await code.run("irlens: Compile to SASS");
    await expectShown(code.beside.locator(".tab"), "portable.sm_80 after default<O2>.nvsass");
    await code.line(code.beside, "FFMA").click();
    await expectMarked(code, code.source, "fmuladd");
  });

  it("compiles to PTX, links its lines, and follows edits", async () => {
    await code.open("portable.ll");
    await code.goTo(15);
    await code.run("irlens: Compile to PTX");
    await expectShown(code.beside.locator(".tab"), "portable.sm_80 after default<O2>.ptx");
    await code.goTo(1);
    await expectGone(markedLines(code.source));
    await code.line(code.beside, "fma.rn.f32").click();
    await expectMarked(code, code.source, "fmuladd");

    await code.goTo(16, 28);
    await code.page.keyboard.type("23");
    await expectShown(code.line(code.beside, "123;"));
  });

  it("compiles for a target that is typed", async () => {
    await code.run("irlens: Compile for Target...");
    await code.page.getByPlaceholder("A CPU, an architecture").fill("aarch64:cortex-a72");
    await code.pick("aarch64:cortex-a72");
    await expectShown(code.line(code.page.locator(".editor-group-container").nth(2), "fmadd"));
  });

  it("shows the frame in a hover", async () => {
    await code.open("coroutine.ll");
    await expectShown((await code.hover(3, 15)).locator("table"), /256.*%buffer/s);
  });

  it("opens the split functions from the lens", async () => {
    await code.source.locator(".codelens-decoration a", { hasText: "Frame:" }).click();
    await expectShown(code.line(code.beside, "%lines.Frame"));
  });

  it("draws the graph, and navigates both ways", async () => {
    await code.run("irlens: Show Control-Flow Graph");
    await expectShown(code.webview.locator(".block.suspends"), "loop:");
    assert.equal(await code.webview.locator(".block").count(), 5);
    assert.equal(await code.webview.locator(".edge").count(), 6);
    await code.goTo(21);
    await expectShown(code.webview.locator(".block.current"), "resume:");
    await code.webview.locator(".block", { hasText: "destroy:" }).click();
    await code.cursorAt(24);
  });

  it("finds a pass, and opens its diff", async () => {
    await code.run("irlens: Explore Passes");
    const passes = code.page.locator(".sidebar").getByRole("treeitem");
    await expectShown(passes, "CoroEarlyPass");
    await code.run("irlens: Search Passes");
    await code.answer("Part of a pass's name", "corosplit");
    await expectGone(passes.filter({ hasText: "CoroEarlyPass" }));
    await passes.filter({ hasText: "CoroSplitPass" }).first().click();
    const diff = code.page.locator(".monaco-diff-editor");
    await expectShown(diff.locator(".line-insert"));
    await expectShown(diff.locator(".modified .view-line"), "%lines.Frame");
  });

  it("checks, mends and draws machine IR", async () => {
    await code.open("machine.mir");
    await expectShown(await code.hover(20, 23), "missing implicit register operand");
    await code.page.keyboard.press("Escape");
    await code.quickFix(20, 23, "Add implicit-def $eflags");
    await expectGone(code.source.locator(".squiggly-error"));
    await code.settle();
    await code.run("irlens: Show Control-Flow Graph");
    await expectShown(code.webview.locator(".block"), "bb.2");
    assert.equal(await code.webview.locator(".edge").count(), 3);
    await code.run("File: Save");
  });

  it("extracts the machine IR before a pass of the list", async () => {
    await code.open("spill.ll");
    await code.run("irlens: Explore Passes");
    await expectShown(code.page.locator(".sidebar"), "Passes that changed @copy_rows");
    await code.run("irlens: Search Passes");
    await code.answer("Part of a pass's name", "si-fold-operands");
    const pass = code.page.locator(".sidebar").getByRole("treeitem", { name: "si-fold-operands" });
    await pass.first().click({ button: "right" });
    await code.page.getByRole("menuitem", { name: "Extract MIR Before This Pass" }).hover();
    await code.page.keyboard.press("Enter");
    await expectShown(code.page.locator(".view-line"), /RUN:.llc.*-run-pass=si-fold-operands/);
    await expectShown(code.page.locator(".statusbar-item"), "LLVM Machine IR");
    await code.run("View: Revert and Close Editor");
    await code.run("irlens: Show All Passes");
  });

  it("draws a frame with a shared slot, and keeps names as text", async () => {
    await code.open("shared-slot.ll");
    await code.run("irlens: Show Coroutine Frame");
    await expectShown(code.webview.locator("tr.alloca"), "shared by 2");
    await expectShown(code.webview.locator("tr.alloca"), "(32 bytes)");
    await expectShown(code.webview.locator("tr.padding"));
    await code.webview.locator("a", { hasText: "<b>reply</b>" }).click();
    await code.cursorAt(5);
    assert.equal(await code.webview.locator("b").count(), 0);
  });

  it("names a frame's values as the source does, and opens their lines", async () => {
    await code.open("with-source.ll");
    await code.goTo(3);
    await code.run("irlens: Show Coroutine Frame");
    await expectShown(code.webview.locator("h1"), "read_all(int)");
    await expectShown(code.webview.locator("tr.alloca a"), "page");
    await code.webview.locator("tr.alloca a.source", { hasText: "with-source.cpp:3" }).click();
    await expectShown(code.source.locator(".tab.active"), "with-source.cpp");
    await code.cursorAt(3);
  });

  it("offers a crash's input and its command", async () => {
    await code.open("crash.ll");
    await code.quickFix(4, 5, "Show the IR that went into the failing pass");
    await expectShown(code.beside.locator(".tab"), "crash.crash-input.ll");
    await code.quickFix(4, 5, "Get the command that reproduces this");
    await expectShown(code.page.locator(".notification-toast"), "clipboard");
    assert.match(await code.page.evaluate(() => navigator.clipboard.readText()), /-passes=/);
    await code.run("Notifications: Clear All Notifications");
  });

  it("reduces a crash", async () => {
    await code.quickFix(4, 5, "Reduce with llvm-reduce");
    await expectShown(
      code.beside.locator(".monaco-editor[data-uri^=untitled] .view-line"),
      "coro.begin",
    );
    assert.equal(await code.line(code.beside, "store volatile").count(), 0);
    await code.run("View: Revert and Close Editor");
  });

  it("asks which of several runs is meant, and opens a lens's own", async () => {
    await code.open("two-runs.ll");
    await code.source.locator(".codelens-decoration a", { hasText: "gfx90a -O0:" }).click();
    await expectShown(code.beside.locator(".tab"), "gfx90a -O0 without opt");
    await expectShown(code.line(code.beside, "v_mov_b32_e32"));
    await code.goTo(5);
    await code.run("irlens: Explore Passes");
    await code.pick("gfx90a -O0 without opt");
    await expectShown(code.page.locator(".sidebar"), "@k on gfx90a -O0 without opt");
  });

  it("applies a target from the status item without a restart", async () => {
    await code.open("dead-code.ll");
    await code.status.click();
    await code.pick("Change targets");
    await code.answer("gfx90a, sm_80, x86-64", "riscv64");
    await expectShown(code.status, "riscv64");
  });

  it("colours a RUN line apart from other comments", async () => {
    await code.open("run-line.ll");
    const colour = (text: string) =>
      colourOf(code.source.locator(".view-line").getByText(text).first());
    assert.notEqual(await colour("RUN:"), await colour("In a trusted workspace"));
  });

  it("runs no RUN line until the workspace is trusted, and lets none write a file", async () => {
    const written = join(code.folder, "written-by-run-line.txt");
    const lens = code.source.locator(".codelens-decoration a");
    await code.open("writes-a-file.ll");
    await expectShown(lens, /Skipped.*trust/);
    assert.equal(existsSync(written), false);

    await code.trust();
    await expectShown(lens, "Passes");
    assert.equal(existsSync(written), false);
    await lens.filter({ hasText: "Passes" }).click();
    await expectShown(code.beside.locator(".tab"), "writes-a-file.run.txt");
  });

  it("shows a typed function's optimised IR, adds its checks, and mends them", async () => {
    const lens = code.source.locator(".codelens-decoration a");
    await code.open("one-run-line.ll");
    await code.goTo(2);
    // The editor indents the lines.
    await code.page.keyboard.type("define i32 @f(i32 %x) {\n%y = mul i32 %x, 4\nret i32 %y\n}");
    await code.run("irlens: Show Optimised IR");
    await expectShown(code.line(code.beside, "shl i32 %x, 2"));
    await code.goTo(3);
    await expectMarked(code, code.beside, "shl i32 %x, 2");

    await lens.filter({ hasText: "Add checks" }).click();
    await expectShown(code.line(code.source, "shl i32 %[[X]], 2"));
    await expectShown(lens, "Passes");

    await code.line(code.source, "mul i32 %x, 4").click();
    await code.page.keyboard.press("End");
    await code.page.keyboard.press("Backspace");
    await code.page.keyboard.type("8");
    await expectShown(code.line(code.beside, "shl i32 %x, 3"));
    await expectShown(lens, "Fails");
    await code.quickFix(5, 25, "Show the output where FileCheck was looking");
    await expectShown(code.beside.locator(".tab.active"), "one-run-line.actual.ll");
    await code.quickFix(5, 25, "Update the checks of @f");
    await expectShown(code.line(code.source, "shl i32 %[[X]], 3"));
    await expectShown(lens, "Passes");
    await code.line(code.source, "mul i32 %x, 8").click();
    await code.page.keyboard.press("Control+z");
    await expectShown(code.line(code.source, "shl i32 %[[X]], 2"));
  });

  it("shows the optimised IR as a diff, and previews what replaces a user's checks", async () => {
    await code.run("irlens: Show Optimised IR as a Diff");
    const diff = code.page.locator(".monaco-diff-editor");
    await expectShown(diff.locator(".modified .view-line"), "shl i32 %x, 3");
    await expectShown(diff.locator(".char-delete"));

    await code.goTo(8);
    await code.run("Delete Line");
    await code.run("irlens: Update the Checks of the File");
    await expectShown(code.source.locator(".monaco-diff-editor .modified .view-line"), "]], 3");
    await code.page.locator(".notification-toast").getByRole("button", { name: "Replace" }).click();
    await expectGone(code.source.locator(".monaco-diff-editor"));
    await expectShown(code.line(code.source, "shl i32 %[[X]], 3"));
  });
});
