import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import {
  chromium,
  type Browser,
  type FrameLocator,
  type Locator,
  type Page,
} from "playwright-core";
import { repository, vsix as fullVsix } from "../scripts/locations";
import { CodeServer, whyNoCodeServer } from "./code-server";

const CHROMIUM = process.env.IRLENS_CHROMIUM ?? "/usr/bin/chromium";
const PATIENCE_MILLISECONDS = 60_000;

/** A menu takes no click just after it has opened. */
const MENU_MILLISECONDS = 300;

const MOST_ASKINGS = 4;
const ANSWER_MILLISECONDS = 8_000;

const SETTINGS = {
  // Without this the server would find an LLVM in the distribution's own folders.
  "irlens.llvm": "bundled",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.suggestOnTriggerCharacters": false,
  "files.autoSave": "afterDelay",
  "git.enabled": false,
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

interface Options {
  /** Files to put beside the examples. */
  files?: string[];
  settings?: object;
  trusted?: boolean;
  vsix?: string;
  viewport?: { width: number; height: number };
}

export function whyNoWorkbench(): string | undefined {
  return (
    whyNoCodeServer() ?? (existsSync(CHROMIUM) ? undefined : `there is no Chromium at ${CHROMIUM}`)
  );
}

/** VS Code in a browser, on a copy of the examples, and what a user does in it. */
export class Workbench {
  private constructor(
    readonly page: Page,
    readonly home: string,
    private readonly browser: Browser,
    private readonly server: CodeServer,
  ) {}

  static async start({
    files = [],
    settings,
    trusted = false,
    vsix = fullVsix,
    viewport = { width: 1400, height: 900 },
  }: Options): Promise<Workbench> {
    const home = await mkdtemp(join(tmpdir(), "irlens-vscode-"));
    const folder = join(home, "examples");
    await cp(join(repository, "examples"), folder, { recursive: true });
    await rm(join(folder, "irlens.json"));
    await Promise.all(files.map((file) => cp(file, join(folder, basename(file)))));
    const server = await CodeServer.start(
      home,
      vsix,
      { ...SETTINGS, ...settings },
      trusted ? ["--disable-workspace-trust"] : [],
    );
    const browser = await chromium.launch({
      executablePath: CHROMIUM,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    const page = await browser.newPage({
      viewport,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    const workbench = new Workbench(page, home, browser, server);
    try {
      await page.goto(`${server.url}?folder=${encodeURIComponent(folder)}`);
      await page.getByRole("treeitem", { name: "spill.ll", exact: true }).waitFor();
    } catch (failure) {
      await workbench.stop();
      throw failure;
    }
    return workbench;
  }

  get folder(): string {
    return join(this.home, "examples");
  }

  get status(): Locator {
    return this.page.locator('[id="irlens.irlens.status"]');
  }

  /** The editor group of the IR. */
  get source(): Locator {
    return this.page.locator(".editor-group-container").nth(0);
  }

  /** The editor group in which views open. */
  get beside(): Locator {
    return this.page.locator(".editor-group-container").nth(1);
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  /** Opens a file alone, and waits for its findings. */
  async open(name: string): Promise<void> {
    await this.run("View: Close All Editor Groups");
    await this.status.waitFor({ state: "hidden" });
    await this.quickOpen(name, name);
    await this.source.locator(`.monaco-editor[data-uri$="/${name}"]`).waitFor();
    await this.settle();
  }

  async settle(): Promise<void> {
    await this.status.locator(".codicon-check").waitFor();
  }

  async run(command: string): Promise<void> {
    await this.quickOpen(`>${command}`, command);
  }

  /** Goes down the irlens menu in the editor's title bar. */
  async choose(...labels: string[]): Promise<void> {
    await this.source.locator(".editor-actions .codicon-circuit-board").click();
    for (const name of labels) {
      const item = this.page.getByRole("menuitem", { name, exact: true });
      await item.hover();
      await this.page.waitForTimeout(MENU_MILLISECONDS);
      await item.click();
    }
  }

  async pick(label: string): Promise<void> {
    await this.page
      .locator(".quick-input-list .label-name")
      .getByText(label, { exact: true })
      .first()
      .click();
  }

  /** Answers the input box that has this placeholder. */
  async answer(placeholder: string, text: string): Promise<void> {
    const box = this.page.getByPlaceholder(placeholder);
    await box.fill(text);
    await box.press("Enter");
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.source.locator(".tab.active").click();
    await this.quickOpen(`:${line}:${column}`);
    await this.cursorAt(line);
  }

  async cursorAt(line: number): Promise<void> {
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  line(group: Locator, text: string): Locator {
    return group.locator(".view-line", { hasText: text }).first();
  }

  /** Shows the hover for a place in the IR. */
  async hover(line: number, column: number): Promise<Locator> {
    await this.goTo(line, column);
    await this.run("Show or Focus Hover");
    return this.source.locator(".monaco-hover:visible");
  }

  /** Takes one of the light bulb's actions for a place in the IR. */
  async quickFix(line: number, column: number, title: string): Promise<void> {
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    // VS Code drops a slow answer for the light bulb's own request, and a user then asks again.
    for (let asked = 0; asked < MOST_ASKINGS && !(await action.isVisible()); asked++) {
      await this.page.keyboard.press("Escape");
      await this.goTo(line, column);
      await this.page.keyboard.press("Control+.");
      await action.waitFor({ timeout: ANSWER_MILLISECONDS }).catch(() => undefined);
    }
    // A sheet covers the menu until the mouse has moved.
    await action.hover({ force: true });
    await action.click();
  }

  async trust(): Promise<void> {
    await this.run("Workspaces: Manage Workspace Trust");
    await this.page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust(Ctrl|$)/ })
      .first()
      .click();
    await this.page.locator('[id="status.workspaceTrust"]').waitFor({ state: "hidden" });
    await this.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  }

  async stop(): Promise<void> {
    await this.browser.close();
    await this.server.stop();
    await rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  private async quickOpen(text: string, label?: string): Promise<void> {
    await this.page.locator(".command-center-center").click();
    const box = this.page.locator(".quick-input-box input");
    await box.fill(text);
    if (label === undefined) {
      await this.page.locator(".quick-input-list", { hasText: /go to line/i }).waitFor();
      await box.press("Enter");
    } else {
      await this.pick(label);
    }
  }
}
