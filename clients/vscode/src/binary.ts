// Finding the server's program. Only absolute paths count, because a relative
// one would let a workspace supply the program.

import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import { expandHome, section } from './settings';

const program = process.platform === 'win32' ? 'pytest-report-lsp.exe' : 'pytest-report-lsp';

export function configuredPath(): string {
  return expandHome(vscode.workspace.getConfiguration(section).inspect<string>('serverPath')?.globalValue ?? '');
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findBinary(): string | undefined {
  // A desktop launcher's PATH often lacks the folder that `go install` writes to.
  const { PATH = '', GOBIN = '', GOPATH = join(homedir(), 'go') } = process.env;
  const folders = [...PATH.split(delimiter), GOBIN, ...GOPATH.split(delimiter).map((path) => join(path, 'bin'))];
  const candidates = configuredPath() ? [configuredPath()] : folders.map((folder) => join(folder, program));
  return candidates.find((path) => isAbsolute(path) && isFile(path));
}

export async function showPathSetting(): Promise<void> {
  // In a remote window, the setting exists only on the remote side.
  const command = vscode.env.remoteName ? 'openRemoteSettings' : 'openGlobalSettings';
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query: `@id:${section}.serverPath` });
}

export async function explainMissingBinary(): Promise<void> {
  const cause = configuredPath()
    ? `pytestReport.serverPath is "${configuredPath()}", which is not the absolute path of a file.`
    : 'pytest-report-lsp was not found.';
  const choice = await vscode.window.showErrorMessage(
    `${cause} To install it, run "go install ./cmd/pytest-report-lsp" in a clone of its repository.`,
    'Try Again',
    'Set Its Path',
  );
  if (choice === 'Try Again') {
    await vscode.commands.executeCommand('pytestReport.ui.restart');
  } else if (choice) {
    await showPathSetting();
  }
}
