import { basename, join } from "node:path";
import { whyNoWorkbench, Workbench } from "../test/workbench";
import { coroutine, repository } from "./locations";

/** Time for lenses, hints and semantic colours, of which nothing tells that they are all drawn. */
const SETTLING_MILLISECONDS = 2500;

/** The Java tests leave it there. */
const KERNELS = join(repository, "tests", "target", "workloads", "gemm-amdgcn.ll");

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.guides.indentation": false,
  "editor.occurrencesHighlight": "off",
  "editor.lightbulb.enabled": "off",
  "editor.scrollBeyondLastLine": false,
  "editor.stickyScroll.enabled": false,
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": "Dark Modern",
};

type Scenes = Record<string, (code: Workbench) => Promise<void>>;

const EXAMPLE_SCENES: Scenes = {
  async spill(code) {
    await code.open("spill.ll");
    await code.goTo(10);
    await code.run("irlens: Compile to GCN");
    await code.line(code.beside, "Folded Spill").waitFor();
    await code.run("View: Toggle Problems");
    await code.page.locator(".markers-panel").getByText("spills").first().waitFor();
    await code.goTo(10);
  },
  async "what-if"(code) {
    await code.run("View: Toggle Panel Visibility");
    await code.open("spill.ll");
    await code.goTo(10);
    await code.run("irlens: What If");
    await code.webview.locator("tr.current").waitFor();
  },
  async frame(code) {
    await code.open("coroutine.ll");
    await code.goTo(13);
    await code.run("irlens: Show Coroutine Frame");
    await code.webview.locator("tr.current").waitFor();
  },
  async graph(code) {
    await code.run("irlens: Show Control-Flow Graph");
    await code.webview.locator(".block.suspends").waitFor();
    await code.goTo(20);
  },
};

/** Clang 22 wrote the kernels, so the bundled LLVM cannot read them. */
const KERNEL_SCENES: Scenes = {
  async pressure(code) {
    await code.open(basename(KERNELS));
    await code.goTo(1227);
    await code.run("irlens: Toggle Register Pressure in the Gutter");
    await code.run("irlens: Show Resources and Register Pressure");
    await code.webview.locator(".groups").waitFor();
  },
  async timeline(code) {
    await code.run("irlens: Toggle Register Pressure in the Gutter");
    await code.open(basename(KERNELS));
    await code.goTo(1227);
    await code.run("irlens: Show the Timeline of Passes");
    await code.webview.locator(".added").first().waitFor();
  },
};

async function shoot(scenes: Scenes, llvm: string): Promise<void> {
  const viewport = { width: 1400, height: 680 };
  const code = await Workbench.start({
    files: [coroutine, KERNELS],
    trusted: true,
    settings: { ...SETTINGS, "irlens.llvm": llvm },
    viewport,
  });
  try {
    await code.run("View: Toggle Primary Side Bar Visibility");
    const top = (await code.source.boundingBox())?.y ?? 0;
    for (const [name, arrange] of Object.entries(scenes)) {
      await arrange(code);
      await code.page.mouse.move(0, 0);
      await code.page.waitForTimeout(SETTLING_MILLISECONDS);
      await code.page.screenshot({
        path: join(repository, "docs", "images", `vscode-${name}.png`),
        clip: { x: 0, y: top, width: viewport.width, height: viewport.height - top },
      });
    }
  } finally {
    await code.stop();
  }
}

async function main(): Promise<void> {
  const missing = whyNoWorkbench();
  if (missing !== undefined) {
    throw new Error(`There can be no screenshots: ${missing}.`);
  }
  await shoot(EXAMPLE_SCENES, "bundled");
  await shoot(KERNEL_SCENES, "22");
}

main().catch((failure: unknown) => {
  console.error(failure);
  process.exitCode = 1;
});
