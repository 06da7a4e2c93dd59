// Choosing which reports are shown, for now or for good.

import * as vscode from 'vscode';
import type { Report } from './protocol';
import type { Server } from './server';
import { names, write, written } from './settings';
import { withoutIcons } from './text';

const reportsKey = 'pytestReport.reports';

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
  const own = written<string[]>(reportsKey);
  const inherited = written<string[]>('pytestHtmlReporter.reportJsonPaths');
  const configured = (own ?? inherited)?.value ?? [];
  const browseChoice: Choice = { label: '$(folder-opened) Browse…' };
  const clearChoice: Choice = { label: '$(clear-all) Clear', description: 'discover reports again' };
  const detected = (server.status?.reports ?? []).map((report) =>
    reportChoice(report, configured.some((path) => names(path, report.path)) ? 'configured' : report.format),
  );
  const choices = [...detected, browseChoice, ...(configured.length > 0 ? [clearChoice] : [])];
  const choice = await vscode.window.showQuickPick(choices, { title: 'Configure Report Path', matchOnDetail: true });

  const folders = vscode.workspace.workspaceFolders?.length ?? 0;
  const target = folders > 0 ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  if (choice === clearChoice) {
    // Removing the key lets pyproject.toml speak again; an empty list overrides what would remain.
    const remains = inherited ?? (folders > 0 && vscode.workspace.getConfiguration().inspect(reportsKey)?.globalValue);
    return write(reportsKey, remains ? [] : undefined, target);
  }
  const path = choice === browseChoice ? await browse() : choice?.path;
  if (path) {
    // Workspace settings are often committed, so a relative path serves everyone.
    await write(reportsKey, [folders === 1 ? vscode.workspace.asRelativePath(path, false) : path], target);
  }
}
