// The detailed report: one tab for each page that the server writes.

import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { reveal } from './jump';
import type { Page } from './protocol';
import type { Server } from './server';

type PageMessage =
  | { type: 'open'; path: string; line?: number }
  | { type: 'copy'; text: string }
  | { type: 'openReport'; report?: string };

interface Tab {
  panel: vscode.WebviewPanel;
  node?: string;
  /** Absent in a restored tab, until the server has written its page. */
  path?: string;
}

const viewType = 'pytestReport.details';
const memoryKey = 'detailsNodes';
const tabs = new Set<Tab>();
let memory: vscode.Memento;

/** The tree line of each tab, by its title, which is all that VS Code restores. */
function nodesByTitle(): Record<string, string | undefined> {
  return memory.get(memoryKey, {});
}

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
async function reload(path: string): Promise<void> {
  const showing = (): Tab[] => [...tabs].filter((tab) => tab.path === path);
  if (showing().length > 0) {
    const html = await readFile(path, 'utf8');
    showing().forEach((tab) => (tab.panel.webview.html = html));
  }
}

function adopt(tab: Tab): Tab {
  const { panel } = tab;
  panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
  panel.onDidDispose(() => tabs.delete(tab));
  panel.webview.onDidReceiveMessage((message: PageMessage) =>
    receive(message).catch((error: Error) => vscode.window.showErrorMessage(error.message)),
  );
  tabs.add(tab);
  return tab;
}

function create(path: string, subject?: string, node?: string): Tab {
  const name = subject ? `Test Report: ${subject}` : 'Test Report';
  const taken = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.label));
  let title = name;
  for (let number = 2; taken.includes(title); number++) {
    title = `${name} (${number})`;
  }
  const stillOpen = Object.entries(nodesByTitle()).filter(([other]) => taken.includes(other));
  void memory.update(memoryKey, { ...Object.fromEntries(stillOpen), [title]: node });
  const options = { retainContextWhenHidden: true };
  const panel = vscode.window.createWebviewPanel(viewType, title, vscode.ViewColumn.Active, options);
  return adopt({ panel, node, path });
}

export async function showDetails(path: string, subject?: string, node?: string): Promise<void> {
  const tab = [...tabs].find((open) => open.path === path) ?? create(path, subject, node);
  tab.panel.reveal();
  await reload(path);
}

/** Keeps the tabs up to date, also after a reload of the window or a restart of the server. */
export function followDetails(server: Server, workspaceState: vscode.Memento): vscode.Disposable {
  memory = workspaceState;
  async function resume(tab: Tab): Promise<void> {
    tab.path = (await server.execute<Page>('openDetails', { node: tab.node }))?.path;
    // The server has said why it has no such page.
    await (tab.path ? reload(tab.path) : tab.panel.dispose());
  }
  return vscode.Disposable.from(
    server.onPage(reload),
    server.onReady(() => Promise.all([...tabs].map(resume))),
    vscode.window.registerWebviewPanelSerializer(viewType, {
      async deserializeWebviewPanel(panel) {
        const tab = adopt({ panel, node: nodesByTitle()[panel.title] });
        if (server.ready) {
          await resume(tab);
        }
      },
    }),
  );
}

/** Saves the active tab's page, which is self-contained. */
export async function exportDetails(): Promise<void> {
  const path = [...tabs].find((tab) => tab.panel.active)?.path;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const options = { defaultUri: vscode.Uri.joinPath(folder, 'test-report.html'), filters: { HTML: ['html'] } };
  const target = path && (await vscode.window.showSaveDialog(options));
  if (path && target) {
    await vscode.workspace.fs.writeFile(target, await readFile(path));
  }
}
