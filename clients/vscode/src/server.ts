// The language server's process, and the messages to and from it.

import * as vscode from 'vscode';
import type { LanguageClientOptions, StaticFeature } from 'vscode-languageclient/node';
import { LanguageClient, RevealOutputChannelOn, State } from 'vscode-languageclient/node';
import { configuredPath, explainMissingBinary, findBinary } from './binary';
import type { CommandArgument, SettingsAnswer, SettingsChange, Status, Tests, TreeNode, TreeQuery } from './protocol';
import { commandPrefix } from './protocol';
import { applyEdit, scopesOf, section, serverSettings } from './settings';

export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `${section}.${name}`, value);
}

/** Asks the server for Rerun lenses. */
const rerunFeature: StaticFeature = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { pytestReportRerun: true }),
  initialize() {},
  getState: () => ({ kind: 'static' }),
  clear() {},
};

export class Server implements vscode.Disposable {
  /** Absent while the server is not running. */
  status?: Status;
  private client?: LanguageClient;
  private startedWithPath = configuredPath();
  private restarting = Promise.resolve();
  private readonly output = vscode.window.createOutputChannel('pytest Report', { log: true });
  private readonly statusChanged = new vscode.EventEmitter<Status | undefined>();
  private readonly pageChanged = new vscode.EventEmitter<string>();
  private readonly becameReady = new vscode.EventEmitter<void>();
  /** Whether this run of the server has results, and so takes commands. */
  ready = false;
  /** A server that has just started knows nothing of what the last one was asked. */
  readonly onReady = this.becameReady.event;
  readonly onStatus = this.statusChanged.event;
  readonly onPage = this.pageChanged.event;

  private readonly settingsListener = vscode.workspace.onDidChangeConfiguration(() => {
    if (configuredPath() !== this.startedWithPath) {
      void this.restart();
    }
  });

  /** @param intercept runs the commands of lenses and code actions. */
  constructor(private readonly intercept: (name: string, argument?: CommandArgument) => Promise<void>) {}

  restart(): Promise<void> {
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.start());
    return this.restarting;
  }

  async stop(): Promise<void> {
    await this.client?.dispose().catch((error: Error) => this.output.error(error));
    this.client = undefined;
    this.ready = false;
  }

  dispose(): void {
    const parts = [this.settingsListener, this.statusChanged, this.pageChanged, this.becameReady, this.output];
    vscode.Disposable.from(...parts).dispose();
  }

  async execute<Result>(name: string, argument?: CommandArgument): Promise<Result | null> {
    if (!this.client?.isRunning()) {
      await this.restart();
    }
    const params = { command: commandPrefix + name, arguments: [{ ...argument, client: true }] };
    return this.client?.isRunning() ? this.client.sendRequest('workspace/executeCommand', params) : null;
  }

  /** Writes what the server says a change needs. With no answer, the user has been told why. */
  async changeSettings(change: SettingsChange): Promise<SettingsAnswer | null> {
    if (!this.client?.isRunning()) {
      await this.restart();
    }
    const uris = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [undefined];
    const folders = uris.map((uri) => ({ uri: uri?.toString() ?? '', scopes: scopesOf(uri) }));
    const params = { ...change, folders };
    const answer = await this.client?.sendRequest<SettingsAnswer | null>('pytestReport/editSettings', params);
    for (const edit of answer?.edits ?? []) {
      await applyEdit(edit);
    }
    return answer ?? null;
  }

  async tree(query: TreeQuery): Promise<TreeNode[]> {
    if (!this.client?.isRunning()) {
      return [];
    }
    return (await this.client.sendRequest<{ nodes: TreeNode[] }>('pytestReport/tree', query)).nodes;
  }

  async tests(since: number): Promise<Tests | undefined> {
    return this.ready ? this.client?.sendRequest('pytestReport/tests', { since }) : undefined;
  }

  /** Has the reports read again, and waits for the status that follows, or for the server's end. */
  refreshed(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => (listener.dispose(), resolve());
      const listener = this.onStatus((status) => status?.state !== 'loading' && done());
      this.execute('refresh', { explore: false }).then(() => this.ready || done(), done);
    });
  }

  private async start(): Promise<void> {
    this.startedWithPath = configuredPath();
    const command = findBinary();
    setContext('state', command ? 'loading' : 'missing');
    if (!command) {
      void explainMissingBinary();
      return;
    }
    const client = new LanguageClient(section, 'pytest Report', { command, args: ['--stdio'] }, this.clientOptions());
    this.client = client;
    client.registerFeature(rerunFeature);
    client.onNotification('pytestReport/status', (status: Status) => this.setStatus(status));
    client.onNotification('pytestReport/page', ({ path }: { path: string }) => this.pageChanged.fire(path));
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running && newState !== State.Starting) {
        this.setStatus(undefined);
      }
    });
    // The client shows the failure itself.
    await client.start().catch(() => this.setStatus(undefined));
  }

  private clientOptions(): LanguageClientOptions {
    return {
      // Reports point into files of any language.
      documentSelector: [{ scheme: 'file' }],
      outputChannel: this.output,
      // Messages cut off by a restart are only logged. A crash or a failed start is still shown.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        executeCommand: (command, [argument]) => this.intercept(command.slice(commandPrefix.length), argument),
        workspace: {
          configuration: ({ items }) =>
            items.map(({ section: name, scopeUri }) =>
              name === section ? serverSettings(scopeUri ? vscode.Uri.parse(scopeUri) : undefined) : null,
            ),
        },
      },
    };
  }

  private setStatus(status: Status | undefined): void {
    this.status = status;
    setContext('state', status?.state ?? 'stopped');
    const wasReady = this.ready;
    this.ready = status !== undefined && (wasReady || status.state !== 'loading');
    if (this.ready && !wasReady) {
      this.becameReady.fire();
    }
    this.statusChanged.fire(status);
  }
}
