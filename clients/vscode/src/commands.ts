// The server's commands, with VS Code acting on their results.

import * as vscode from 'vscode';
import type { Location } from 'vscode-languageclient';
import { showDetails } from './detailsTabs';
import { showDocument } from './documents';
import { showHtmlReport } from './htmlTab';
import { jump } from './jump';
import type { CommandArgument, Page } from './protocol';
import { switchReport } from './reportPickers';
import type { Server } from './server';
import type { Testing } from './testing';

export const copyCommands = ['copyError', 'copyPlainError', 'copyMarkdown', 'copyRerunCommand'];
export const pageCommands = ['showSummary', 'openDetails', 'openReport'];

async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage('Copied to the clipboard.');
}

/** The failure's document goes beside the source, where the peek has the two sides of its comparison. */
async function showFailure(testing: Testing, page: Page): Promise<void> {
  const { test, expected, actual } = page;
  if (test && (expected !== undefined || actual !== undefined)) {
    await testing.peek(test);
  }
  await showDocument(page, 'markdown.showPreviewToSide');
}

async function showPage(testing: Testing, page: Page, subject?: string, node?: string): Promise<void> {
  const { path, kind } = page;
  switch (kind) {
    case 'html':
      return showHtmlReport(path);
    case 'details':
      return showDetails(path, subject, node);
    case 'failure':
      return showFailure(testing, page);
    case 'summary':
      return showDocument(page, 'markdown.showPreview');
  }
}

/** @param subject names the tab, if the command opens one. */
export async function run(
  { server, testing }: { server: Server; testing: Testing },
  name: string,
  argument?: CommandArgument,
  subject?: string,
): Promise<void> {
  if (name === 'selectReport' && argument?.report === undefined) {
    return switchReport(server);
  }
  if (name === 'rerun') {
    return testing.run(argument);
  }
  const result = await server.execute(name, argument);
  if (result === null) {
    return;
  }
  if (copyCommands.includes(name)) {
    await copy(result as string);
  } else if (pageCommands.includes(name) || name === 'showFailure') {
    await showPage(testing, result as Page, subject, argument?.node as string | undefined);
  } else if (name === 'jumpToTest') {
    await jump(result as Location[]);
  }
}

/** Names a test, or else the one under the cursor. */
export function testArgument(test?: string): CommandArgument {
  const editor = vscode.window.activeTextEditor;
  if (test) {
    return { test };
  }
  return editor ? { uri: editor.document.uri.toString(), line: editor.selection.active.line } : {};
}
