// The language server's process, and the messages to and from it.

import * as vscode from 'vscode';
import { LanguageClient, type LanguageClientOptions, RevealOutputChannelOn, State } from 'vscode-languageclient/node';
import { configuredPath, explainMissingBinary, findBinary } from './binary';
import { type CommandArgument, commandPrefix, type Status, type TreeNode, type TreeQuery } from './protocol';
import { section, serverSettings } from './settings';

export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `${section}.${name}`, value);
}

export class Server implements vscode.Disposable {
  /** Absent while the server is not running. */
  status?: Status;
  private client?: LanguageClient;
  private startedWithPath = configuredPath();
  private restarting = Promise.resolve();
  private readonly output = vscode.window.createOutputChannel('pytest Report', { log: true });
  private readonly statusChanged = new vscode.EventEmitter<Status | undefined>();
  private readonly pageChanged = new vscode.EventEmitter<string>();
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
  }

  dispose(): void {
    vscode.Disposable.from(this.settingsListener, this.statusChanged, this.pageChanged, this.output).dispose();
  }

  async execute<Result>(name: string, argument?: CommandArgument): Promise<Result | null> {
    if (!this.client?.isRunning()) {
      await this.restart();
    }
    const params = { command: commandPrefix + name, arguments: [{ ...argument, client: true }] };
    return this.client?.isRunning() ? this.client.sendRequest('workspace/executeCommand', params) : null;
  }

  async tree(query: TreeQuery): Promise<TreeNode[]> {
    if (!this.client?.isRunning()) {
      return [];
    }
    return (await this.client.sendRequest<{ nodes: TreeNode[] }>('pytestReport/tree', query)).nodes;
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
    this.statusChanged.fire(status);
  }
}
