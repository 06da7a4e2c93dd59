import * as vscode from 'vscode';
import type { Status } from './protocol';
import { type Server, setContext } from './server';
import { withoutIcons } from './text';

const icons = { failed: 'error', unfinished: 'warning', partial: 'history', passed: 'pass' };

function showResults(item: vscode.StatusBarItem, status?: Status): void {
  if (status?.state === 'loading') {
    return;
  }
  if (!status || status.state === 'no-report' || status.state === 'empty') {
    item.hide();
    return;
  }
  const { outcome } = status.summary;
  item.text = `$(${status.state === 'running' ? 'sync~spin' : icons[outcome]}) ${withoutIcons(status.text)}`;
  item.tooltip = status.tooltip;
  item.backgroundColor = outcome === 'failed' ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
  item.show();
}

function showExploring(item: vscode.StatusBarItem, root = ''): void {
  setContext('exploring', root !== '');
  item.text = `$(sync~spin) Exploring ${withoutIcons(root)}`;
  if (root) {
    item.show();
  } else {
    item.hide();
  }
}

/** The headline count, and the root that is being explored. */
export function createStatusBar(server: Server): vscode.Disposable {
  const results = vscode.window.createStatusBarItem('results', vscode.StatusBarAlignment.Left);
  results.name = 'Test Results';
  results.command = 'pytestReport.ui.showResults';

  const exploring = vscode.window.createStatusBarItem('exploring', vscode.StatusBarAlignment.Left);
  exploring.name = 'Test Root Exploration';
  exploring.tooltip = 'Click to cancel';
  exploring.command = 'pytestReport.ui.cancel';

  const listener = server.onStatus((status) => {
    showResults(results, status);
    showExploring(exploring, status?.exploring);
  });
  return vscode.Disposable.from(results, exploring, listener);
}
