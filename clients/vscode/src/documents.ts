// The summary and each failure's document, in VS Code's Markdown preview.
//
// They have a scheme of their own, so that we say when they change. VS Code keeps a file's text after its preview
// closes, and sees no change while it is closed or still opening, so it would show an earlier run's.

import { readFile } from 'node:fs/promises';
import { basename, dirname, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import type { Page } from './protocol';
import type { Server } from './server';

const scheme = 'pytest-report';
const linkTargets = /(?:\n\[\d+\]: <.*>)+\n$/;

const changed = new vscode.EventEmitter<vscode.Uri>();
/** The documents that this window has shown, by path. A failure's query is its test. */
const known = new Map<string, vscode.Uri>();

/** A relative link would keep our scheme. One that starts with a slash leads from the first workspace folder. */
async function read({ fsPath }: vscode.Uri): Promise<string> {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '';
  const start = relative(root, dirname(fsPath)).split(sep).map(encodeURIComponent).join('/');
  const text = await readFile(fsPath, 'utf8');
  return text.replace(linkTargets, (targets) => targets.replaceAll(': <', `: </${start}/`));
}

function isInTab({ fsPath }: vscode.Uri): boolean {
  return vscode.window.tabGroups.all.some(({ tabs }) => tabs.some((tab) => tab.label.endsWith(basename(fsPath))));
}

async function reload(uri: vscode.Uri): Promise<void> {
  // VS Code ignores a change to a document that is still opening, or that it has dropped after some minutes.
  await vscode.workspace.openTextDocument(uri);
  changed.fire(uri);
}

export async function showDocument({ path, test }: Page, command: string): Promise<void> {
  const uri = vscode.Uri.file(path).with({ scheme, query: test });
  known.set(uri.fsPath, uri);
  await reload(uri);
  await vscode.commands.executeCommand(command, uri);
}

/** Keeps the previews up to date, also after a reload of the window or a restart of the server. */
export function followDocuments(server: Server): vscode.Disposable {
  async function resume(uri: vscode.Uri): Promise<void> {
    if (await server.execute(uri.query ? 'showFailure' : 'showSummary', { test: uri.query })) {
      await reload(uri);
    }
  }
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent(uri) {
        const restored = !known.has(uri.fsPath);
        known.set(uri.fsPath, uri);
        if (restored && server.ready) {
          void resume(uri);
        }
        return read(uri);
      },
    }),
    server.onPage((path) => {
      const uri = known.get(vscode.Uri.file(path).fsPath);
      return uri && reload(uri);
    }),
    server.onReady(() => Promise.all([...known.values()].filter(isInTab).map(resume))),
  );
}
