// Choosing which reports are shown, for now or for good.

import * as vscode from 'vscode';
import type { Report } from './protocol';
import type { Server } from './server';
import { withoutIcons } from './text';

type Choice = vscode.QuickPickItem & { path?: string };

function reportChoice(report: Report, note?: string): Choice {
  return { label: withoutIcons(report.label), description: note, detail: withoutIcons(report.path), path: report.path };
}

export async function switchReport(server: Server): Promise<void> {
  const reports = server.status?.reports ?? [];
  const selected = reports.filter((report) => report.selected);
  const only = selected.length === 1 ? selected[0] : undefined;
  const choices: Choice[] = [
    { label: 'All reports', description: only ? undefined : 'shown now', path: '' },
    ...reports.map((report) => reportChoice(report, report === only ? 'shown now' : report.format)),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: 'Switch Report', matchOnDetail: true });
  if (choice) {
    await server.execute('selectReport', { report: choice.path });
  }
}

async function browse(): Promise<string | undefined> {
  const picked = await vscode.window.showOpenDialog({
    openLabel: 'Use This Report',
    filters: { Reports: ['json', 'xml'] },
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return picked?.[0]?.fsPath;
}

export async function configureReports(server: Server): Promise<void> {
  const configured = (await server.changeSettings({ action: 'none' }))?.reports;
  if (!configured) {
    return;
  }
  const browseChoice: Choice = { label: '$(folder-opened) Browse…' };
  const clearChoice: Choice = { label: '$(clear-all) Clear', description: 'discover reports again' };
  const detected = (server.status?.reports ?? []).map((report) =>
    reportChoice(report, configured.includes(report.path) ? 'configured' : report.format),
  );
  const choices = [...detected, browseChoice, ...(configured.length > 0 ? [clearChoice] : [])];
  const choice = await vscode.window.showQuickPick(choices, { title: 'Configure Report Path', matchOnDetail: true });

  const path = choice === browseChoice ? await browse() : choice?.path;
  if (path) {
    await server.changeSettings({ action: 'setReport', path });
  } else if (choice === clearChoice) {
    await server.changeSettings({ action: 'clearReports' });
  }
}

/** Keeps the choice of report through a reload of the window and a restart of the server. */
export function rememberChoice(server: Server, memory: vscode.Memento): vscode.Disposable {
  const key = 'selectedReport';
  // The search for reports can find it some loads later.
  let awaited: string | undefined;
  return vscode.Disposable.from(
    server.onReady(() => (awaited = memory.get(key))),
    server.onStatus(async (status) => {
      if (!status || !server.ready || status.state === 'loading') {
        return;
      }
      const selected = status.reports.find((report) => report.selected)?.path;
      if (selected || !awaited) {
        awaited = undefined;
        await memory.update(key, selected);
      } else if (status.reports.some((report) => report.path === awaited)) {
        await server.execute('selectReport', { report: awaited });
      }
    }),
  );
}
