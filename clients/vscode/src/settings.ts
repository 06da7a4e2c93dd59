// Settings as the user wrote them. Declared defaults never reach the server,
// where they would override pyproject.toml.

import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Scope, SettingEdit } from './protocol';

type Table = Record<string, unknown>;

export const section = 'pytestReport';
export const xmlExplorerSection = 'xml-tests-explorer';
const inheritedSections = ['pytestHtmlReporter', xmlExplorerSection];
const clientOnlyKeys = ['serverPath', 'trace', 'testing'];

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function merge(...layers: unknown[]): Table {
  const merged: Table = {};
  for (const [key, value] of layers.filter(isTable).flatMap(Object.entries)) {
    merged[key] = isTable(value) ? merge(merged[key], value) : value;
  }
  return merged;
}

/** The answer to workspace/configuration. The server reads the old extensions' workspace keys itself. */
export function serverSettings(scope?: vscode.Uri): Table {
  const configuration = vscode.workspace.getConfiguration(undefined, scope);
  const own = configuration.inspect(section);
  const settings = merge(own?.globalValue, own?.workspaceValue, own?.workspaceFolderValue);
  for (const key of clientOnlyKeys) {
    delete settings[key];
  }
  const inherited = inheritedSections.map((name) => [name, merge(configuration.inspect(name)?.globalValue)]);
  return { ...settings, inherited: Object.fromEntries(inherited) };
}

export interface Written<T> {
  value: T;
  target: vscode.ConfigurationTarget;
}

/** The value in force for the first of these keys that the user wrote, and where it is written. */
export function written<T>(...keys: string[]): Written<T> | undefined {
  for (const key of keys) {
    const found = vscode.workspace.getConfiguration().inspect<T>(key);
    if (found?.workspaceValue !== undefined) {
      return { value: found.workspaceValue, target: vscode.ConfigurationTarget.Workspace };
    }
    if (found?.globalValue !== undefined) {
      return { value: found.globalValue, target: vscode.ConfigurationTarget.Global };
    }
  }
  return undefined;
}

export async function write(key: string, value: unknown, target = vscode.ConfigurationTarget.Global): Promise<void> {
  await vscode.workspace.getConfiguration().update(key, value, target);
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

const targets: Record<Scope, vscode.ConfigurationTarget> = {
  folder: vscode.ConfigurationTarget.WorkspaceFolder,
  workspace: vscode.ConfigurationTarget.Workspace,
  user: vscode.ConfigurationTarget.Global,
};

/** What is written at each scope that applies to a folder, strongest first. */
export function scopesOf(folder?: vscode.Uri): { scope: Scope; settings: Table }[] {
  const configuration = vscode.workspace.getConfiguration(undefined, folder);
  const sections = [section, ...inheritedSections];
  const at = (scope: Scope, field: 'workspaceFolderValue' | 'workspaceValue' | 'globalValue') => ({
    scope,
    settings: Object.fromEntries(sections.map((name) => [name, configuration.inspect(name)?.[field]])),
  });
  return [
    ...(folder ? [at('folder', 'workspaceFolderValue')] : []),
    ...(vscode.workspace.workspaceFile ? [at('workspace', 'workspaceValue')] : []),
    at('user', 'globalValue'),
  ];
}

export async function applyEdit({ folder, scope, key, value }: SettingEdit): Promise<void> {
  const configuration = vscode.workspace.getConfiguration(undefined, folder ? vscode.Uri.parse(folder) : undefined);
  await configuration.update(key, value ?? undefined, targets[scope]);
}
