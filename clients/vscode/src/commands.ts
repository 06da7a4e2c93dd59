// The server's commands, with VS Code acting on their results.

import * as vscode from 'vscode';
import type { Location } from 'vscode-languageclient';
import { showDetails } from './detailsTabs';
import { showFailure } from './failure';
import { showHtmlReport } from './htmlTab';
import { jump } from './jump';
import type { CommandArgument, Page, TreeNode } from './protocol';
import { switchReport } from './reportPickers';
import { rerun } from './rerun';
import type { Server } from './server';

export const copyCommands = ['copyError', 'copyPlainError', 'copyMarkdown', 'copyRerunCommand'];
export const pageCommands = ['showSummary', 'openDetails', 'openReport'];

async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage('Copied to the clipboard.');
}

async function showPage(page: Page, subject?: string, node?: string): Promise<void> {
  const { path, kind } = page;
  switch (kind) {
    case 'html':
      return showHtmlReport(path);
    case 'details':
      return showDetails(path, subject, node);
    case 'failure':
      return showFailure(page);
    case 'summary':
      return vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.file(path));
  }
}

/** @param subject names the tab, if the command opens one. */
export async function run(server: Server, name: string, argument?: CommandArgument, subject?: string): Promise<void> {
  if (name === 'selectReport' && argument?.report === undefined) {
    return switchReport(server);
  }
  if (name === 'rerun') {
    return rerun(server, argument);
  }
  const result = await server.execute(name, argument);
  if (result === null) {
    return;
  }
  if (copyCommands.includes(name)) {
    await copy(result as string);
  } else if (pageCommands.includes(name) || name === 'showFailure') {
    await showPage(result as Page, subject, argument?.node as string | undefined);
  } else if (name === 'jumpToTest') {
    await jump(result as Location[]);
  }
}

/** Has a new server write the summary again, if its preview is still open. */
export async function resumeSummary(server: Server): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  if (tabs.some((tab) => tab.label.includes('summary.md'))) {
    await server.execute('showSummary');
  }
}

/** Names the test of a tree line, or else the one under the cursor. */
export function testArgument(node?: TreeNode): CommandArgument {
  const editor = vscode.window.activeTextEditor;
  if (node?.test) {
    return { test: node.test };
  }
  return editor ? { uri: editor.document.uri.toString(), line: editor.selection.active.line } : {};
}
