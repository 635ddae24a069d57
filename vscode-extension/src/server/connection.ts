import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { reportFailure } from "../editor/notices";
import { SOURCE_LANGUAGES, SOURCE_SCHEMES } from "../editor/sources";
import type { Argument, InputArgument, Results, Status } from "../protocol";
import { withoutComments } from "./comment-tokens";
import { findJava } from "./java";
import { launchOf } from "./launch";

/** What a lens or a code action of the server asks for. */
export interface Offer {
  command: string;
  argument: Argument;
}

/** The server's process and the requests to it. It outlives restarts, so views can hold it. */
export class Connection {
  private readonly statusSent = new vscode.EventEmitter<Status>();
  private readonly stateChanged = new vscode.EventEmitter<lsp.State>();
  private readonly offerTaken = new vscode.EventEmitter<Offer>();
  private client: Promise<lsp.LanguageClient | undefined> = Promise.resolve(undefined);

  readonly onStatus = this.statusSent.event;
  readonly onState = this.stateChanged.event;
  readonly onOffer = this.offerTaken.event;

  constructor(
    private readonly ownPackage: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async restart(): Promise<void> {
    void this.stop();
    this.client = this.client
      .then(() => this.start())
      .catch((failure: unknown) => {
        this.stateChanged.fire(lsp.State.StartFailed);
        reportFailure(failure);
        return undefined;
      });
    await this.client;
  }

  async stop(): Promise<void> {
    this.client = this.client.then(async (client) => {
      await client?.dispose().catch((failure: unknown) => this.log.warn(String(failure)));
      return undefined;
    });
    await this.client;
  }

  /** Waits for a restart that is under way, which the client's own synchronisation would race with. */
  async sendSettings(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) {
      await client.sendNotification(lsp.DidChangeConfigurationNotification.type, {
        settings: editorSettings(),
      });
    }
  }

  async ask<Command extends keyof Results>(
    command: Command,
    argument: Argument | InputArgument,
    token?: vscode.CancellationToken,
  ): Promise<Results[Command]> {
    const client = await this.running();
    const params = { command, arguments: [argument] };
    return (await client.sendRequest(
      lsp.ExecuteCommandRequest.type,
      params,
      token,
    )) as Results[Command];
  }

  async symbols(document: vscode.TextDocument): Promise<vscode.DocumentSymbol[]> {
    const client = await this.running();
    const symbols = await client.sendRequest(lsp.DocumentSymbolRequest.type, {
      textDocument: { uri: document.uri.toString() },
    });
    return client.protocol2CodeConverter.asDocumentSymbols((symbols ?? []) as lsp.DocumentSymbol[]);
  }

  private async running(): Promise<lsp.LanguageClient> {
    const client = await this.client;
    if (client === undefined || client.state === lsp.State.Stopped) {
      throw new Error('The server is not running. Try "irlens: Restart Server".');
    }
    return client;
  }

  private async start(): Promise<lsp.LanguageClient> {
    const settings = vscode.workspace.getConfiguration("irlens");
    const chosen = settings.get<string>("server.path", "");
    const home = chosen === "" ? this.ownPackage : chosen;
    const java = await findJava(home, settings.get("server.javaHome", ""));
    const launch = launchOf(home, java, settings.get("server.javaOptions", []));
    this.log.info(`Starting ${[launch.command, ...(launch.args ?? [])].join(" ")}`);
    const tokenTypes = (): string[] =>
      client.initializeResult?.capabilities.semanticTokensProvider?.legend.tokenTypes ?? [];
    let afterCrash: lsp.ErrorHandler | undefined = undefined;
    const client = new lsp.LanguageClient("irlens", "irlens", launch, {
      documentSelector: SOURCE_SCHEMES.flatMap((scheme) =>
        SOURCE_LANGUAGES.map((language) => ({ scheme, language })),
      ),
      outputChannel: this.log,
      // A request that fails in the background is for the log, not for a notification.
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationOptions: () => ({ ...editorSettings(), trusted: vscode.workspace.isTrusted }),
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        // A server that could not start would fail the same way again.
        closed: () =>
          afterCrash?.closed() ?? { action: lsp.CloseAction.DoNotRestart, handled: true },
      },
      middleware: {
        provideDocumentSemanticTokens: async (document, token, next) =>
          withoutComments(await next(document, token), tokenTypes()),
        provideDocumentRangeSemanticTokens: async (document, range, token, next) =>
          withoutComments(await next(document, range, token), tokenTypes()),
        executeCommand: (command, args, next) => {
          const { show, ...argument } = (args[0] ?? {}) as Argument & { show?: boolean };
          if (show !== true) {
            return next(command, args) as unknown;
          }
          this.offerTaken.fire({ command, argument });
          return undefined;
        },
      },
    });
    client.registerFeature(statusCapability);
    client.onNotification("irlens/status", (status: Status) => this.statusSent.fire(status));
    client.onDidChangeState(({ newState }) => this.stateChanged.fire(newState));
    await client.start().catch((cause: unknown) => {
      throw new Error('The server did not start. "irlens: Show Log" has what it printed.', {
        cause,
      });
    });
    afterCrash = client.createDefaultErrorHandler();
    return client;
  }
}

function editorSettings(): object | undefined {
  return vscode.workspace.getConfiguration().get<object>("irlens");
}

const statusCapability: lsp.StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { irlensStatus: true, irlensViews: true };
  },
  initialize: () => undefined,
  clear: () => undefined,
  getState: () => ({ kind: "static" }),
};
