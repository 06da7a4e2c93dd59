// Wires the views and commands to the server.

import * as vscode from 'vscode';
import { showPathSetting } from './binary';
import { copyCommands, pageCommands, resumeSummary, run, testArgument } from './commands';
import { exportDetails, followDetails } from './detailsTabs';
import { provideSides } from './failure';
import { restoreHtmlReport } from './htmlTab';
import { reveal } from './jump';
import { createPassingMarks } from './passingMarks';
import type { TreeNode } from './protocol';
import { configureReports, rememberChoice, switchReport } from './reportPickers';
import { Roots } from './roots';
import { Server } from './server';
import { createStatusBar } from './statusBar';
import { createSummaryView } from './summaryView';
import { createTreeView, setFailedFirst } from './treeView';

let running: Server | undefined;

/** The language client registers the server's own ids, so these have another prefix. */
function registerCommands(server: Server, roots: Roots): vscode.Disposable[] {
  const commands: Record<string, (node: TreeNode) => Promise<unknown> | undefined> = {
    jump: ({ test, location }) =>
      test
        ? run(server, 'jumpToTest', { test })
        : location && reveal(vscode.Uri.file(location.path), location.line - 1),
    nodeDetails: ({ id, label }) => run(server, 'openDetails', { node: id }, label),
    refresh: () => run(server, 'refresh', { explore: false }),
    explore: ({ root, category }) => run(server, 'refresh', { root, category }),
    exploreAll: () => run(server, 'refresh'),
    cancel: () => run(server, 'refresh', { cancel: true }),
    rerunFailed: () => run(server, 'rerun', { test: '*' }),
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
    commands[name] = (node) => run(server, name, testArgument(node));
  }
  for (const name of pageCommands) {
    commands[name] = () => run(server, name);
  }
  return Object.entries(commands).map(([name, act]) => vscode.commands.registerCommand(`pytestReport.ui.${name}`, act));
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server: Server = new Server((name, argument) => run(server, name, argument));
  running = server;
  context.subscriptions.push(
    server,
    rememberChoice(server, context.workspaceState),
    followDetails(server, context.workspaceState),
    restoreHtmlReport(context.workspaceState),
    server.onReady(() => resumeSummary(server)),
    provideSides(),
    createPassingMarks(server, context.extensionUri),
    createStatusBar(server),
    createSummaryView(server, context.extensionUri),
    createTreeView(server),
    ...registerCommands(server, new Roots(server, context.globalState)),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
