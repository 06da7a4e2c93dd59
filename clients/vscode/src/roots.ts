// Adding, changing and removing root folders, which live in the settings.

import * as vscode from 'vscode';
import type { TreeNode } from './protocol';
import type { Server } from './server';

const lastFolderKey = 'lastRootFolder';
const reloadTimeoutMilliseconds = 10_000;

export class Roots {
  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {}

  async add(): Promise<void> {
    const path = await this.pickFolder('Add Root Folder', this.memory.get(lastFolderKey));
    const added = path && (await this.server.changeSettings({ action: 'addRoot', path }));
    if (added) {
      await this.untilServerKnows(added.path);
      await this.server.execute('refresh', { root: added.path });
    }
  }

  async edit({ root }: TreeNode): Promise<void> {
    const newPath = await this.pickFolder('Use This Folder', root);
    if (newPath) {
      await this.server.changeSettings({ action: 'changeRoot', path: root, newPath });
    }
  }

  async remove({ root }: TreeNode): Promise<void> {
    await this.server.changeSettings({ action: 'removeRoot', path: root });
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
        if ((await this.shownRoots()).includes(path)) {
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
