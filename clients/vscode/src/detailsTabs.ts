// The detailed report: one tab for each page that the server writes.

import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { reveal } from './jump';

type PageMessage =
  | { type: 'open'; path: string; line?: number }
  | { type: 'copy'; text: string }
  | { type: 'openReport'; report?: string };

const tabs = new Map<string, vscode.WebviewPanel>();

async function receive(message: PageMessage): Promise<void> {
  switch (message.type) {
    case 'open':
      return reveal(vscode.Uri.file(message.path), (message.line ?? 1) - 1, vscode.ViewColumn.One);
    case 'copy':
      return vscode.env.clipboard.writeText(message.text);
    case 'openReport':
      return vscode.commands.executeCommand('pytestReport.openReport', { report: message.report });
  }
}

/** The page carries its own content policy. */
export async function reloadDetails(path: string): Promise<void> {
  if (tabs.has(path)) {
    const html = await readFile(path, 'utf8');
    const tab = tabs.get(path);
    if (tab) {
      tab.webview.html = html;
    }
  }
}

export async function showDetails(path: string, subject?: string): Promise<void> {
  let tab = tabs.get(path);
  if (!tab) {
    const title = subject ? `Test Report: ${subject}` : 'Test Report';
    const options = { enableScripts: true, enableForms: false, retainContextWhenHidden: true, localResourceRoots: [] };
    tab = vscode.window.createWebviewPanel('pytestReport.details', title, vscode.ViewColumn.Active, options);
    tab.onDidDispose(() => tabs.delete(path));
    tab.webview.onDidReceiveMessage((message: PageMessage) =>
      receive(message).catch((error: Error) => vscode.window.showErrorMessage(error.message)),
    );
    tabs.set(path, tab);
  }
  tab.reveal();
  await reloadDetails(path);
}

/** Saves the active tab's page, which is self-contained. */
export async function exportDetails(): Promise<void> {
  const [path] = [...tabs].find(([, tab]) => tab.active) ?? [];
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const options = { defaultUri: vscode.Uri.joinPath(folder, 'test-report.html'), filters: { HTML: ['html'] } };
  const target = path && (await vscode.window.showSaveDialog(options));
  if (path && target) {
    await vscode.workspace.fs.writeFile(target, await readFile(path));
  }
}
