import * as vscode from "vscode";
import { AssemblyViews } from "./assembly/assembly-views";
import { GCN, pickTarget, PTX, targetOf, targetsInUse } from "./assembly/targets";
import { CauseView } from "./causes/cause-view";
import { Comparisons } from "./causes/comparisons";
import { Stories } from "./causes/stories";
import { CurrentSource } from "./editor/current-source";
import { openExample } from "./editor/examples";
import { Functions, type Subject } from "./editor/functions";
import { reportFailure, withProgress } from "./editor/notices";
import { chooseRun, type RunChoice } from "./editor/runs";
import { argumentFor, columnBeside } from "./editor/sources";
import { HeatStrip } from "./gpu/heat-strip";
import { pickTargetSet } from "./gpu/target-set";
import { BitcodeTexts } from "./inputs/bitcode";
import { makeModule } from "./inputs/fragments";
import { LogPasses } from "./inputs/log-passes";
import { Triage } from "./inputs/triage";
import { takeOffer } from "./offers";
import { FunctionPanel } from "./panels/function-panel";
import { Diffs } from "./passes/diffs";
import { PassExplorer } from "./passes/pass-explorer";
import { RunPasses } from "./passes/pass-source";
import type { Step } from "./passes/protocol";
import type { Argument } from "./protocol";
import { Connection } from "./server/connection";
import { Statuses } from "./server/statuses";
import { showSettingsMenu } from "./status/settings-menu";
import { showStatusItem } from "./status/status-item";
import { CheckUpdates } from "./text/check-updates";
import { ReadOnlyTexts } from "./text/read-only-texts";
import { ToolOutput } from "./text/tool-output";

let stopServer: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const own = <T extends vscode.Disposable>(part: T): T => {
    context.subscriptions.push(part);
    return part;
  };
  const log = own(vscode.window.createOutputChannel("irlens", { log: true }));
  const connection = new Connection(context.asAbsolutePath("server"), log);
  const statuses = own(new Statuses(connection));
  const current = own(new CurrentSource());
  const functions = new Functions(connection);
  const texts = own(new ReadOnlyTexts("irlens-output"));
  const output = new ToolOutput(connection, texts);
  const bitcode = own(new BitcodeTexts(connection));
  const triage = new Triage(connection, texts);
  const checks = new CheckUpdates(connection, texts);
  const assembly = own(new AssemblyViews(connection, statuses, context.workspaceState));
  const passes = own(new PassExplorer(statuses));
  const diffs = new Diffs(connection, texts, current);
  const causes = own(new CauseView());
  const stories = new Stories(connection, causes, diffs);
  const comparisons = new Comparisons(connection, causes, diffs, output);

  const showSplitFunctions = async (subject: Subject) => {
    await withProgress("Waiting for LLVM", (token) => statuses.settle(subject.document, token));
    await output.show(
      "irlens.splitFunctions",
      subject.document,
      await functions.argumentFor(subject),
    );
  };
  const showAssemblies = async (subject: Subject, targets: string[]) => {
    const argument = await functions.argumentFor(subject);
    for (const [index, target] of targets.entries()) {
      // The table of targets stands beside the IR, and the assemblies follow it.
      const column = Math.max(columnBeside(subject.document), vscode.ViewColumn.Two) + 1 + index;
      await assembly.open(subject.document, { ...argument, target }, column);
    }
  };
  const pages = vscode.Uri.joinPath(context.extensionUri, "out", "webview");
  const services = {
    connection,
    statuses,
    functions,
    diffs,
    pages,
    memory: context.workspaceState,
    showSplitFunctions,
    showAssemblies,
  };
  const frame = own(new FunctionPanel("frame", services));
  const graph = own(new FunctionPanel("graph", services));
  const resources = own(new FunctionPanel("resources", services));
  const whatIf = own(new FunctionPanel("whatIf", services));
  const acrossTargets = own(new FunctionPanel("acrossTargets", services));
  const timeline = own(new FunctionPanel("timeline", services));
  const heatStrip = own(new HeatStrip(connection, statuses, functions));

  const onSource = (run: (editor: vscode.TextEditor) => unknown) => () => {
    if (current.editor === undefined) {
      throw new Error("Open a file of LLVM IR first.");
    }
    return run(current.editor);
  };
  const onFunction = (run: (subject: Subject) => unknown) =>
    onSource(async (editor) => {
      const subject = await functions.choose(editor);
      return subject && run(subject);
    });
  const onRun = (run: (subject: Subject, choice: RunChoice) => unknown) =>
    onFunction(async (subject) => {
      const choice = await chooseRun(subject.document, statuses);
      return choice && run(subject, choice);
    });
  const compile = (
    choose: (document: vscode.TextDocument) => Promise<string | undefined>,
    emit?: Argument["emit"],
  ) =>
    onSource(async ({ document, selection }) => {
      const target = await choose(document);
      const run = target === undefined ? undefined : await chooseRun(document, statuses, target);
      if (target !== undefined && run !== undefined) {
        await assembly.open(document, {
          ...argumentFor(document, selection.active),
          target,
          emit,
          ...run,
        });
      }
    });
  const showResult = (what: Pick<Argument, "emit" | "diff">) =>
    onSource(async ({ document, selection }) => {
      const run = await chooseRun(document, statuses);
      const place = argumentFor(document, selection.active);
      return run && assembly.open(document, { ...place, ...run, ...what });
    });

  const commands: Record<string, (argument: never) => unknown> = {
    compileToPtx: compile((document) => targetOf(PTX, document, statuses)),
    compileToSass: compile((document) => targetOf(PTX, document, statuses), "sass"),
    compileToGcn: compile((document) => targetOf(GCN, document, statuses)),
    compileForTarget: compile((document) => pickTarget(document, statuses)),
    showOptimisedIr: showResult({ emit: "ir" }),
    showOptimisedDiff: showResult({ emit: "ir", diff: true }),
    showMachineIr: showResult({ emit: "mir" }),
    updateFunctionChecks: onSource(({ document, selection }) =>
      checks.update(document, argumentFor(document, selection.active)),
    ),
    updateFileChecks: onSource(({ document }) => checks.update(document, argumentFor(document))),
    copyCompileCommand: (uri?: vscode.Uri) => assembly.copyCommand(uri),
    showFrame: onFunction((subject) => frame.show(subject)),
    showSplitFunctions: onFunction(showSplitFunctions),
    showGraph: onFunction((subject) => graph.show(subject)),
    showResources: onFunction((subject) => resources.show(subject)),
    togglePressure: () => heatStrip.toggle(),
    showWhatIf: onRun((subject, run) => whatIf.show(subject, run)),
    compareTargets: onFunction(async (subject) => {
      const inUse = targetsInUse(subject.document, statuses);
      const targets = await pickTargetSet(inUse, context.workspaceState);
      if (targets !== undefined) {
        acrossTargets.show(subject, { targets });
      }
    }),
    explorePasses: onRun((subject, run) => passes.explore(new RunPasses(subject, run, services))),
    showTimeline: onRun((subject, run) => timeline.show(subject, run)),
    findPassesToBlame: onRun(async (subject, run) =>
      stories.blame({ ...(await functions.argumentFor(subject)), ...run }),
    ),
    findMakingPass: () => stories.origin(assembly.argumentAtCursor()),
    compareWith: onSource(({ document }) => comparisons.choose(document)),
    choosePinnedBase: onSource(({ document }) => comparisons.pin(document)),
    dropPinnedBase: onSource(({ document }) => comparisons.unpin(document)),
    extractMirBeforePass: async ({ argument: pass, instance }: Step) => {
      const { source } = passes;
      if (source instanceof RunPasses) {
        await output.extractMir(source.document, { ...(await source.argument()), pass, instance });
      }
    },
    filterPasses: () => passes.search(),
    clearPassFilter: () => passes.narrow(""),
    refreshPasses: () => passes.refresh(),
    findRemovingPass: onSource(async ({ document, selection }) => {
      const run = await chooseRun(document, statuses);
      return run && stories.history({ ...argumentFor(document, selection.active), ...run });
    }),
    saveBitcodeAsText: onSource(({ document }) => bitcode.saveAsText(document)),
    makeModule: () => makeModule(connection),
    triageLog: (uri?: vscode.Uri) => triage.ofFile(uri),
    showPassesInLog: async (uri?: vscode.Uri) => {
      const source = await LogPasses.choose(uri, connection, diffs);
      return source && passes.explore(source);
    },
    triageClipboard: () => triage.ofClipboard(),
    configure: onSource(({ document }) => showSettingsMenu(document, connection)),
    openExample: (name?: string) => openExample(context.asAbsolutePath("server/examples"), name),
    restart: () => connection.restart(),
    showLog: () => log.show(true),
  };
  for (const [name, run] of Object.entries(commands)) {
    own(
      vscode.commands.registerCommand(`irlens.${name}`, (argument: never) =>
        Promise.resolve(argument).then(run).catch(reportFailure),
      ),
    );
  }

  context.subscriptions.push(
    showStatusItem(current, statuses),
    connection.onOffer((offer) =>
      takeOffer(offer, { assembly, output, checks, stories, comparisons }).catch(reportFailure),
    ),
    // The server reads trust at its start alone.
    vscode.workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("irlens.server")) {
        void connection.restart();
      } else if (change.affectsConfiguration("irlens")) {
        connection.sendSettings().catch(reportFailure);
      }
    }),
  );
  stopServer = () => connection.stop();
  void connection.restart();
  void assembly.restore();
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
