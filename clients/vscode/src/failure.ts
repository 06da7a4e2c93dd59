// A failure's document, and its two sides in the diff editor.

import * as vscode from 'vscode';
import type { Page } from './protocol';

const scheme = 'pytest-report-side';

/** A side's text is its address's query, so a tab needs no memory and outlives a reload. */
export function provideSides(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(scheme, { provideTextDocumentContent: (uri) => uri.query });
}

export async function showFailure({ path, expected, actual }: Page): Promise<void> {
  if (expected !== undefined || actual !== undefined) {
    const side = (name: string, query = ''): vscode.Uri => vscode.Uri.from({ scheme, path: `/${name}`, query });
    await vscode.commands.executeCommand('vscode.diff', side('expected', expected), side('actual', actual), 'Expected ↔ Actual');
  }
  await vscode.commands.executeCommand('markdown.showPreviewToSide', vscode.Uri.file(path));
}
