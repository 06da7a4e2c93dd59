// pytest-html-reporter's own report, in one reused tab.

import { unwatchFile, watchFile } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';

const viewType = 'pytestReport.html';
const memoryKey = 'htmlReport';
const screenshotFolder = 'pytest_screenshots';
const screenshotLink = new RegExp(`\\b(src|href)=(["'])${screenshotFolder}/`, 'g');

let tab: vscode.WebviewPanel | undefined;
let shownPath = '';
let memory: vscode.Memento;

/** The report needs its inline handlers, but it may load only its screenshots and send nothing. */
function confine(html: string, webview: vscode.Webview, screenshots: vscode.Uri): string {
  const policy = [
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    `img-src data: ${webview.cspSource}`,
    'font-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const folder = webview.asWebviewUri(screenshots).toString();
  // The report is designed for a white page, not for the editor's theme.
  return (
    `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="${policy}">` +
    '<style>html { background: white } body { padding: 0 }</style>' +
    html.replace(screenshotLink, (_, attribute: string, quote: string) => `${attribute}=${quote}${folder}/`)
  );
}

async function load(): Promise<void> {
  const path = shownPath;
  const html = await readFile(path, 'utf8');
  if (tab && path === shownPath) {
    const screenshots = vscode.Uri.file(join(dirname(path), screenshotFolder));
    tab.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [screenshots] };
    tab.webview.html = confine(html, tab.webview, screenshots);
  }
}

function reload(): void {
  // While a run has the file away, the last report stays.
  load().catch(() => undefined);
}

function follow(panel: vscode.WebviewPanel, path: string): Promise<void> {
  if (panel !== tab) {
    tab?.dispose();
    tab = panel;
    panel.onDidDispose(() => {
      unwatchFile(shownPath, reload);
      tab = undefined;
    });
  }
  // The file is written after the results that the server announces, so it needs its own watch.
  unwatchFile(shownPath, reload);
  shownPath = path;
  void memory.update(memoryKey, path);
  watchFile(path, { interval: 500, persistent: false }, reload);
  return load();
}

export function showHtmlReport(path: string): Promise<void> {
  const options = { enableFindWidget: true, retainContextWhenHidden: true };
  const panel = tab ?? vscode.window.createWebviewPanel(viewType, 'HTML Report', vscode.ViewColumn.Active, options);
  panel.reveal();
  return follow(panel, path);
}

/** Brings the tab back after a reload of the window. */
export function restoreHtmlReport(workspaceState: vscode.Memento): vscode.Disposable {
  memory = workspaceState;
  return vscode.window.registerWebviewPanelSerializer(viewType, {
    deserializeWebviewPanel: (panel) => follow(panel, memory.get(memoryKey, '')).catch(() => void panel.dispose()),
  });
}
