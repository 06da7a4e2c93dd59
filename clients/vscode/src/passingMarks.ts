// The mark in the gutter of a passing test.

import * as vscode from 'vscode';
import type { Server } from './server';

const setting = 'pytestReport.passingMarks';

export function createPassingMarks(server: Server, extension: vscode.Uri): vscode.Disposable {
  const mark = (icon: string): vscode.TextEditorDecorationType =>
    vscode.window.createTextEditorDecorationType({ gutterIconPath: vscode.Uri.joinPath(extension, 'media', icon) });
  const [fresh, stale] = [mark('passed.svg'), mark('passed-stale.svg')];
  const newestRequest = new WeakMap<vscode.TextEditor, unknown>();

  async function draw(editor: vscode.TextEditor): Promise<void> {
    const { uri } = editor.document;
    const wanted = uri.scheme === 'file' && vscode.workspace.getConfiguration(undefined, uri).get(setting);
    // A restart cuts requests off, and its status draws again.
    const request = wanted ? server.passing(uri).catch(() => undefined) : undefined;
    newestRequest.set(editor, request);
    const passing = await request;
    if (newestRequest.get(editor) === request) {
      const staleLines = new Set(passing?.staleLines);
      const freshLines = passing?.lines.filter((line) => !staleLines.has(line)) ?? [];
      const rangeOf = (line: number): vscode.Range => new vscode.Range(line, 0, line, 0);
      editor.setDecorations(fresh, freshLines.map(rangeOf));
      editor.setDecorations(stale, [...staleLines].map(rangeOf));
    }
  }

  const drawAll = (): void => vscode.window.visibleTextEditors.forEach(draw);
  return vscode.Disposable.from(
    fresh,
    stale,
    server.onStatus(drawAll),
    vscode.window.onDidChangeVisibleTextEditors(drawAll),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(setting) && drawAll()),
  );
}
