// The messages of docs/dev/protocol.md.

export type Count = 'passed' | 'failed' | 'errors' | 'skipped' | 'xpassed' | 'xfailed' | 'reruns' | 'carried';

export interface Report {
  path: string;
  label: string;
  format: string;
  html: string;
  selected: boolean;
}

export interface Status {
  state: 'loading' | 'no-report' | 'error' | 'empty' | 'running' | 'all-passed' | 'results';
  summary: Record<Count | 'total', number> & { outcome: 'failed' | 'unfinished' | 'partial' | 'passed' };
  text: string;
  tooltip: string;
  reports: Report[];
  exploring: string;
}

export interface TreeNode {
  id: string;
  kind: string;
  label: string;
  description: string;
  tooltip: string;
  status: string;
  size: number;
  location?: { path: string; line: number };
  test?: string;
  root?: string;
  category?: string;
  children?: TreeNode[];
}

export interface TreeQuery {
  parent?: string;
  depth: number;
  failedFirst?: boolean;
}

export interface Page {
  path: string;
  kind: 'html' | 'details' | 'summary' | 'failure';
  test?: string;
  expected?: string;
  actual?: string;
}

export interface Process {
  cwd: string;
  argv: [program: string, ...parameters: string[]];
  env: Record<string, string>;
  then?: Process[];
}

export interface Item {
  id: string;
  parent?: string;
  label: string;
  description?: string;
  uri?: string;
  line?: number;
  test?: string;
  state?: 'passed' | 'failed' | 'error' | 'skipped';
  when?: number;
  milliseconds?: number;
  outdated?: boolean;
  failure?: { text: string; expected?: string; actual?: string; uri?: string; line?: number };
}

export interface Tests {
  version: number;
  whole: boolean;
  running: boolean;
  items: Item[];
  removed: string[];
}

export type Scope = 'folder' | 'workspace' | 'user';

export interface SettingsChange {
  action: 'addRoot' | 'changeRoot' | 'removeRoot' | 'setReport' | 'clearReports' | 'none';
  path?: string;
  newPath?: string;
}

export interface SettingEdit {
  folder: string;
  scope: Scope;
  key: string;
  value: unknown;
}

export interface SettingsAnswer {
  edits: SettingEdit[];
  path: string;
  reports: string[];
}

export type CommandArgument = Record<string, unknown>;

export const commandPrefix = 'pytestReport.';
