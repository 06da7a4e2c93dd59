// VS Code's own Testing view: it follows the server's results, and its buttons start reruns.

import * as vscode from 'vscode';
import type { CommandArgument } from './protocol';
import { type Command, rerun } from './rerun';
import { type Server, setContext } from './server';
import { section } from './settings';
import { listOf, TestItems } from './testItems';
import { TestResults } from './testResults';

const setting = `${section}.testing`;
const typingPause = 300; // milliseconds

class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController(section, 'pytest Report');
  readonly items = new TestItems(this.controller);
  private readonly results = new TestResults(this.controller, this.items, () => this.stop());
  private version = 0;
  private fetching = Promise.resolve();
  private fetchDue = false;
  private disposed = false;
  private readonly edited = new Set<string>();
  private typing?: NodeJS.Timeout;
  /** The commands that were started here. `ending` counts those whose last results may still be on their way. */
  private readonly commands = new Set<Command>();
  private readonly watchers = new Set<Command>();
  private ending = 0;

  constructor(private readonly server: Server) {
    const { Run } = vscode.TestRunProfileKind;
    const handler = async (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> => {
      const items = this.chosen(request);
      if (items) {
        await (request.continuous ? this.watch(items, token) : this.run({ items }, request));
      }
    };
    this.controller.createRunProfile('Run', Run, handler, true, undefined, true);
    this.controller.refreshHandler = async () => {
      this.results.forget();
      await server.execute('refresh', { explore: false });
    };
    this.fetch();
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.typing);
    this.results.end();
    this.controller.dispose();
  }

  /** A new server counts its answers from the start. */
  startOver(): void {
    this.fetching = this.fetching.then(() => void (this.version = 0));
  }

  /** Calls that come during one request share the next. */
  fetch(): void {
    if (!this.fetchDue) {
      this.fetchDue = true;
      this.fetching = this.fetching.then(() => this.fetchNow());
    }
  }

  noteEdit(uri: vscode.Uri): void {
    this.edited.add(uri.toString());
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.fetch(), typingPause);
  }

  /** Runs tests, and shows that as a run until their results are in. */
  async run(argument: CommandArgument, request?: vscode.TestRunRequest): Promise<void> {
    const commands = await rerun(this.server, argument);
    if (this.disposed) {
      return;
    }
    const lines = request?.include ?? (request ? listOf(this.controller.items) : []);
    lines.forEach((line) => (line.busy = true));
    if (request || commands.length > 0) {
      this.results.begin(request);
    }
    commands.forEach((command) => this.commands.add(command));
    await Promise.all(commands.map((command) => command.ended));
    this.ending++;
    commands.forEach((command) => this.commands.delete(command));
    await this.server.refreshed();
    this.ending--;
    this.fetch();
    await this.fetching;
    lines.forEach((line) => (line.busy = false));
  }

  /** Opens a failure's peek, and says whether there is one. */
  async peek(test: string): Promise<boolean> {
    const path = [];
    const entry = [...this.items.entries.values()].find(({ item }) => item.test === test);
    for (let line = entry?.shown; line; line = line.parent) {
      path.unshift(line.id);
    }
    // VS Code knows a test by the ids that lead to it.
    const id = [this.controller.id, ...path].join('\0');
    return path.length > 0 && vscode.commands.executeCommand<boolean>('vscode.peekTestError', id);
  }

  private async fetchNow(): Promise<void> {
    this.fetchDue = false;
    const edited = new Set(this.edited);
    this.edited.clear();
    // A restart cuts requests off, and its status asks again.
    const answer = await this.server.tests(this.version).catch(() => undefined);
    if (this.disposed) {
      return;
    }
    if (answer) {
      this.version = answer.version;
      this.results.note(this.items.apply(answer));
      this.items.placeAgain(edited);
      // The menus of a failing test's line go by this.
      setContext('failures', this.items.failures().flatMap(({ item }) => (item.test ? [item.id] : [])));
    }
    this.results.tell(Boolean(answer?.running) || this.commands.size + this.ending > 0);
  }

  /** The ids of what a request asks for. An empty list stands for everything, and undefined for nothing. */
  private chosen({ include, exclude = [] }: vscode.TestRunRequest): string[] | undefined {
    if (!include && exclude.length === 0) {
      return [];
    }
    const holdsExcluded = new Set<vscode.TestItem>();
    for (const excluded of exclude) {
      for (let line = excluded.parent; line; line = line.parent) {
        holdsExcluded.add(line);
      }
    }
    const ids = (line: vscode.TestItem): string[] =>
      exclude.includes(line) ? [] : holdsExcluded.has(line) ? listOf(line.children).flatMap(ids) : [line.id];
    const chosen = (include ?? listOf(this.controller.items)).flatMap(ids);
    return chosen.length > 0 ? chosen : undefined;
  }

  /** Continuous run is one command that stays. Its runs appear as those from any terminal do. */
  private async watch(items: string[], token: vscode.CancellationToken): Promise<void> {
    const commands = await rerun(this.server, { items, affected: true, watch: true });
    const turnedOff = new Promise((resolve) => token.onCancellationRequested(resolve));
    commands.forEach((command) => this.watchers.add(command));
    await Promise.race([turnedOff, Promise.all(commands.map((command) => command.ended))]);
    commands.forEach((command) => this.watchers.delete(command));
    if (token.isCancellationRequested) {
      commands.forEach((command) => void command.interrupt());
    } else {
      await vscode.commands.executeCommand('testing.stopContinuousRun');
    }
  }

  private stop(): void {
    const commands = [...this.commands, ...this.watchers];
    commands.forEach((command) => void command.interrupt());
    if (commands.length + this.ending === 0) {
      void vscode.window.showInformationMessage('This run was started elsewhere. Press Ctrl-C in its terminal.');
    }
  }
}

/** The view exists only while the setting is on and there are results, so other projects get no empty one. */
export class Testing implements vscode.Disposable {
  private view?: TestingView;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      server.onReady(() => this.view?.startOver()),
      server.onStatus((status) => status?.state !== 'loading' && this.update()),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(setting) && this.update()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === 'file') {
          this.view?.noteEdit(document.uri);
        }
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.view?.dispose();
  }

  async run(argument: CommandArgument = {}): Promise<void> {
    // A diagnosis gives no results.
    await (this.view && !argument.diagnose ? this.view.run(argument) : rerun(this.server, argument));
  }

  async peek(test: string): Promise<boolean> {
    return this.view?.peek(test) ?? false;
  }

  /** The test on a line of the view, as commands name it. */
  testOf(id = ''): string | undefined {
    return this.view?.items.entries.get(id)?.item.test;
  }

  /** Shows the view at its first failure, or our own tree where there is no view. */
  async reveal(): Promise<void> {
    const failure = this.view?.items.failures()[0];
    await vscode.commands.executeCommand(this.view ? 'workbench.view.testing.focus' : 'pytestReport.tree.focus');
    if (failure) {
      await vscode.commands.executeCommand('vscode.revealTestInExplorer', failure.shown);
    }
  }

  private update(): void {
    if (!vscode.workspace.getConfiguration().get(setting)) {
      this.view?.dispose();
      this.view = undefined;
    } else if (this.view) {
      this.view.fetch();
    } else if (this.server.ready && this.server.status?.state !== 'no-report') {
      this.view = new TestingView(this.server);
    }
  }
}
