// The counts above the tree. The page has no script.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Count, Status } from './protocol';
import { type Server, setContext } from './server';
import { escapeHtml } from './text';

const outcomes: Count[] = ['passed', 'xpassed', 'xfailed', 'skipped', 'errors', 'failed'];
const chips: Count[] = ['passed', 'failed', 'errors', 'skipped', 'xpassed', 'xfailed', 'reruns', 'carried'];
const links = {
  'pytestReport.ui.showSummary': 'Summary',
  'pytestReport.ui.openDetails': 'Details',
  'pytestReport.ui.openReport': 'HTML report',
};

function counted(count: number, noun: string): string {
  return `${count} ${count === 1 ? noun.replace(/s$/, '') : noun}`;
}

function render(status: Status, styleSheet: vscode.Uri, styleSource: string): string {
  const { state, summary, text, tooltip, reports } = status;
  const nonce = randomUUID();
  // The counts leave out a run's passes until it ends, so only the headline is shown until then.
  const present = (name: Count | 'total'): boolean => state !== 'running' && summary[name] > 0;
  const label = (name: Count): string => counted(summary[name], name);
  const segments = outcomes.filter(present);
  const doubtful = summary.outcome !== 'passed' && summary.failed + summary.errors === 0;
  const chosen = reports.filter((report) => report.selected && report.format !== 'root');
  const hasHtml = (chosen.length > 0 ? chosen : reports).some((report) => report.html);
  const anchors = Object.entries(links).filter(([command]) => hasHtml || !command.endsWith('openReport'));
  const total = present('total') ? counted(summary.total, 'tests') : '';
  const bar = segments.map((name) => `<span class="${name}" title="${label(name)}"></span>`).join('');
  return `<!DOCTYPE html><html lang="en"><head>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${styleSource} 'nonce-${nonce}'">
<link rel="stylesheet" href="${styleSheet}">
<style nonce="${nonce}">${segments.map((name) => `.bar .${name} { flex: ${summary[name]} }`).join('')}</style>
</head><body>
<h1 title="${escapeHtml(tooltip)}">${escapeHtml(text)} <small>${total}</small></h1>
<div class="bar${doubtful ? ' doubtful' : ''}">${bar}</div>
<ul>${chips.filter(present).map((name) => `<li class="${name}">${label(name)}</li>`).join('')}</ul>
<nav>${anchors.map(([command, title]) => `<a href="command:${command}">${title}</a>`).join('')}</nav>
</body></html>`;
}

export function createSummaryView(server: Server, extension: vscode.Uri): vscode.Disposable {
  const media = vscode.Uri.joinPath(extension, 'media');
  let webview: vscode.Webview | undefined;
  let shown: Status | undefined;

  function draw(): void {
    if (webview && shown) {
      const styleSheet = webview.asWebviewUri(vscode.Uri.joinPath(media, 'summary.css'));
      webview.html = render(shown, styleSheet, webview.cspSource);
    }
  }

  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider('pytestReport.summary', {
      resolveWebviewView(view) {
        webview = view.webview;
        webview.options = { enableCommandUris: Object.keys(links), localResourceRoots: [media] };
        view.onDidDispose(() => (webview = undefined));
        draw();
      },
    }),
    server.onStatus((status) => {
      if (status?.state !== 'loading' && JSON.stringify(status) !== JSON.stringify(shown)) {
        shown = status;
        setContext('hasResults', Boolean(status?.summary.total));
        draw();
      }
    }),
  );
}
