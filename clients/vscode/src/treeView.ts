// The Reports view: the tree of roots and reports. Children are fetched as lines unfold.

import * as vscode from 'vscode';
import type { Status, TreeNode } from './protocol';
import { type Server, setContext } from './server';
import { write, type Written, written, xmlExplorerSection } from './settings';
import { TreeLevels } from './treeLevels';

const failedFirstKey = 'pytestReport.failedFirst';
const failures = ['failed', 'error', 'carried'];
const maxSiblingsUnfolded = 20;

const icons: Record<string, [id: string, colour?: string]> = {
  passed: ['pass', 'testing.iconPassed'],
  failed: ['error', 'testing.iconFailed'],
  error: ['issues', 'testing.iconErrored'],
  skipped: ['debug-step-over', 'testing.iconSkipped'],
  carried: ['history', 'list.warningForeground'],
  partial: ['pass', 'disabledForeground'],
  running: ['sync~spin'],
  interrupted: ['debug-pause', 'list.warningForeground'],
  missing: ['folder', 'testing.iconFailed'],
  unreadable: ['warning', 'testing.iconFailed'],
  scanning: ['sync~spin'],
};

function failedFirstSetting(): Written<boolean> | undefined {
  return written<boolean>(failedFirstKey, `${xmlExplorerSection}.failed_first`);
}

export function setFailedFirst(value: boolean): Promise<void> {
  return write(failedFirstKey, value, failedFirstSetting()?.target);
}

/** The words that the menus in package.json match. */
function menuTags(node: TreeNode): string {
  const tags = {
    test: node.test,
    failure: node.test && failures.includes(node.status),
    carried: node.test && node.status === 'carried',
    root: node.root,
    explorable: (node.root || node.category) && node.status !== 'scanning',
    scanning: node.status === 'scanning',
  };
  return Object.entries(tags).flatMap(([tag, applies]) => (applies ? [tag] : [])).join(' ');
}

function treeItem(node: TreeNode, fewSiblings: boolean): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const [icon, colour] = icons[node.status] ?? ['folder'];
  const jumps = node.size === 0 && (node.test || node.location);
  const unfolds = node.size > 0 && fewSiblings && failures.includes(node.status);
  return {
    // VS Code keeps the fold of an id it knows, so a line that starts to fail needs a new one.
    id: unfolds ? `${node.id}:unfolded` : node.id,
    label: node.label,
    description: node.description,
    tooltip: node.tooltip,
    iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
    collapsibleState: node.size === 0 ? None : unfolds ? Expanded : Collapsed,
    contextValue: menuTags(node),
    command: jumps ? { title: 'Go to Test', command: 'pytestReport.ui.jump', arguments: [node] } : undefined,
  };
}

function describe(view: vscode.TreeView<TreeNode>, status?: Status): void {
  const failing = status ? status.summary.failed + status.summary.errors : 0;
  const selected = status?.reports.filter((report) => report.selected) ?? [];
  view.badge = { value: failing, tooltip: status?.text ?? '' };
  view.description = selected.length === 1 ? selected[0]?.label : undefined;
  // A run can fail though none of its tests does.
  const unexplained = status?.summary.outcome === 'failed' && failing + status.summary.carried === 0;
  view.message = unexplained || (status?.state === 'error' && status.summary.total > 0) ? status.tooltip : undefined;
  setContext('severalReports', (status?.reports.length ?? 0) > 1);
}

export function createTreeView(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const crowded = new WeakSet<TreeNode>();
  const levels = new TreeLevels(
    (parent) => server.tree({ parent, depth: 1, failedFirst: written<boolean>(failedFirstKey)?.value }),
    () => changed.fire(),
  );
  const view = vscode.window.createTreeView<TreeNode>('pytestReport.tree', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => treeItem(node, !crowded.has(node)),
      async getChildren(parent) {
        const nodes = await levels.children(parent?.id);
        const failing = nodes.filter((node) => failures.includes(node.status));
        failing.slice(maxSiblingsUnfolded).forEach((node) => crowded.add(node));
        return nodes;
      },
    },
  });

  function reload(): void {
    setContext('failedFirst', failedFirstSetting()?.value ?? false);
    levels.update();
  }

  return vscode.Disposable.from(
    view,
    changed,
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(failedFirstKey) && reload()),
    server.onStatus((status) => {
      if (status?.state !== 'loading') {
        describe(view, status);
        reload();
      }
    }),
  );
}
