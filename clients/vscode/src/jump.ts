// Going to a line of source.

import * as vscode from 'vscode';
import type { Location } from 'vscode-languageclient';
import { withoutIcons } from './text';

const flashMilliseconds = 1800;

/** @param line 0-based */
export async function reveal(uri: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  const start = new vscode.Position(Math.max(line, 0), 0);
  const selection = new vscode.Range(start, start);
  const editor = await vscode.window.showTextDocument(uri, { selection, viewColumn, preview: false });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  const flash = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.findMatchHighlightBackground'),
  });
  editor.setDecorations(flash, [selection]);
  setTimeout(() => flash.dispose(), flashMilliseconds);
}

async function candidate(location: Location): Promise<vscode.QuickPickItem & { location: Location }> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(location.uri));
  const line = document.lineAt(document.validatePosition(new vscode.Position(location.range.start.line, 0)));
  return {
    label: `Line ${line.lineNumber + 1}`,
    description: withoutIcons(line.text.trim()),
    detail: withoutIcons(vscode.workspace.asRelativePath(document.uri)),
    location,
  };
}

export async function jump(locations: Location[]): Promise<void> {
  let [location] = locations;
  if (locations.length > 1) {
    const options = { title: 'Which definition?', placeHolder: 'The report does not say which one ran' };
    location = (await vscode.window.showQuickPick(Promise.all(locations.map(candidate)), options))?.location;
  }
  if (location) {
    await reveal(vscode.Uri.parse(location.uri), location.range.start.line);
  }
}
