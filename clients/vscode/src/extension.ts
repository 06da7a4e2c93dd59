// Wires the views and commands to the server.

import * as vscode from 'vscode';
import { showPathSetting } from './binary';
import { copyCommands, pageCommands, run, testArgument } from './commands';
import { exportDetails, followDetails } from './detailsTabs';
import { followDocuments } from './documents';
import { restoreHtmlReport } from './htmlTab';
import { reveal } from './jump';
import type { TreeNode } from './protocol';
import { configureReports, rememberChoice, switchReport } from './reportPickers';
import { Roots } from './roots';
import { Server } from './server';
import { createStatusBar } from './statusBar';
import { createSummaryView } from './summaryView';
import { Testing } from './testing';
import { createTreeView, setFailedFirst } from './treeView';

let running: Server | undefined;

/** The language client registers the server's own ids, so these have another prefix. */
function registerCommands(server: Server, testing: Testing, roots: Roots): vscode.Disposable[] {
  const parts = { server, testing };
  // A command comes from a line of our tree, from one of the Testing view, or from the palette.
  const testOf = (line?: TreeNode) => testArgument(line?.test ?? testing.testOf(line?.id));
  const commands: Record<string, (node: TreeNode) => Promise<unknown> | undefined> = {
    jump: ({ test, location }) =>
      test
        ? run(parts, 'jumpToTest', { test })
        : location && reveal(vscode.Uri.file(location.path), location.line - 1),
    nodeDetails: ({ id, label }) => run(parts, 'openDetails', { node: id }, label),
    refresh: () => run(parts, 'refresh', { explore: false }),
    explore: ({ root, category }) => run(parts, 'refresh', { root, category }),
    exploreAll: () => run(parts, 'refresh'),
    cancel: () => run(parts, 'refresh', { cancel: true }),
    rerunFailed: () => run(parts, 'rerun', { test: '*' }),
    rerunAffected: () => run(parts, 'rerun', { affected: true }),
    diagnose: (node) => run(parts, 'rerun', { ...testOf(node), diagnose: true }),
    showResults: () => testing.reveal(),
    selectReport: () => switchReport(server),
    configureReports: () => configureReports(server),
    failedFirst: () => setFailedFirst(true),
    runOrder: () => setFailedFirst(false),
    addRoot: () => roots.add(),
    editRoot: (node) => roots.edit(node),
    removeRoot: (node) => roots.remove(node),
    exportDetails,
    setServerPath: showPathSetting,
    restart: () => server.restart(),
  };
  for (const name of [...copyCommands, 'forget', 'rerun', 'showFailure']) {
    commands[name] = (node) => run(parts, name, testOf(node));
  }
  for (const name of pageCommands) {
    commands[name] = () => run(parts, name);
  }
  return Object.entries(commands).map(([name, act]) => vscode.commands.registerCommand(`pytestReport.ui.${name}`, act));
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server: Server = new Server((name, argument) => run({ server, testing }, name, argument));
  const testing = new Testing(server);
  running = server;
  context.subscriptions.push(
    server,
    rememberChoice(server, context.workspaceState),
    followDetails(server, context.workspaceState),
    restoreHtmlReport(context.workspaceState),
    followDocuments(server),
    testing,
    createStatusBar(server),
    createSummaryView(server, context.extensionUri),
    createTreeView(server),
    ...registerCommands(server, testing, new Roots(server, context.globalState)),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
