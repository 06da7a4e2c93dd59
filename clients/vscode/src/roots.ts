// Adding, changing and removing root folders, which live in the settings.

import * as vscode from 'vscode';
import type { TreeNode } from './protocol';
import type { Server } from './server';
import { names, write, type Written, written, xmlExplorerSection } from './settings';

interface Root {
  name?: string;
  path: string;
}

const rootsKey = 'pytestReport.testRoots';
const inheritedRootsKey = `${xmlExplorerSection}.test_roots`;
const lastFolderKey = 'lastRootFolder';
const reloadTimeoutMilliseconds = 10_000;

export class Roots {
  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {}

  async add(): Promise<void> {
    const setting = await this.editableSetting();
    const path = setting && (await this.pickFolder('Add Root Folder', this.memory.get(lastFolderKey)));
    if (!setting || !path) {
      return;
    }
    if (!setting.value.some((root) => names(root.path, path))) {
      await write(rootsKey, [...setting.value, { path }], setting.target);
    }
    await this.untilServerKnows(path);
    await this.server.execute('refresh', { root: path });
  }

  async edit({ root: old = '' }: TreeNode): Promise<void> {
    const setting = await this.editableSetting(old);
    const path = setting && (await this.pickFolder('Use This Folder', old));
    if (setting && path) {
      const roots = setting.value.map((root) => (names(root.path, old) ? { ...root, path } : root));
      await write(rootsKey, roots, setting.target);
    }
  }

  async remove({ root: old = '' }: TreeNode): Promise<void> {
    const setting = await this.editableSetting(old);
    if (setting) {
      const roots = setting.value.filter((root) => !names(root.path, old));
      // An empty list would go on hiding the roots of every project's own settings.
      const needed = roots.length > 0 || written(inheritedRootsKey);
      await write(rootsKey, needed ? roots : undefined, setting.target);
    }
  }

  /** The list in force, unless it comes from a TOML file, which writing here would hide. */
  private async editableSetting(holding?: string): Promise<Written<Root[]> | null> {
    const unset = { value: [], target: vscode.ConfigurationTarget.Global };
    const setting = written<Root[]>(rootsKey, inheritedRootsKey) ?? unset;
    const paths = holding ? [holding] : await this.shownRoots();
    if (paths.every((path) => setting.value.some((root) => names(root.path, path)))) {
      return setting;
    }
    void vscode.window.showWarningMessage(
      'These roots are set outside VS Code. Change test_roots in the file that "pytest-report-lsp doctor" names.',
    );
    return null;
  }

  private async shownRoots(): Promise<string[]> {
    const top = await this.server.tree({ depth: 2 });
    return top.flatMap((node) => [node, ...(node.children ?? [])]).flatMap((node) => node.root ?? []);
  }

  private untilServerKnows(path: string): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        listener.dispose();
        clearTimeout(timer);
        resolve();
      };
      const check = async (): Promise<void> => {
        if ((await this.shownRoots()).some((root) => names(root, path))) {
          done();
        }
      };
      const listener = this.server.onStatus(check);
      const timer = setTimeout(done, reloadTimeoutMilliseconds);
      void check();
    });
  }

  private async pickFolder(openLabel: string, start?: string): Promise<string | undefined> {
    const defaultUri = start ? vscode.Uri.file(start) : undefined;
    const options = { openLabel, defaultUri, canSelectFolders: true, canSelectFiles: false };
    const path = (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
    if (path) {
      await this.memory.update(lastFolderKey, path);
    }
    return path;
  }
}
