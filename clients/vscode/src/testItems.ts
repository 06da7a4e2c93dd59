// The server's items, as lines of VS Code's Testing view.

import * as vscode from 'vscode';
import type { Item, Tests } from './protocol';
import { withoutIcons } from './text';

export interface Entry {
  item: Item;
  shown: vscode.TestItem;
}

export function lineRange(line?: number): vscode.Range | undefined {
  return line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
}

export class TestItems {
  readonly entries = new Map<string, Entry>();
  private outdated = new Set<vscode.TestItem>();

  constructor(private readonly controller: vscode.TestController) {}

  /** Takes an answer of the server's, and returns the tests that it brought. */
  apply({ whole, items, removed }: Tests): Entry[] {
    const kept = new Set(whole ? items.map((item) => item.id) : []);
    for (const id of whole ? [...this.entries.keys()].filter((known) => !kept.has(known)) : removed) {
      this.childrenOf(this.entries.get(id)?.item.parent)?.delete(id);
      this.entries.delete(id);
    }
    return items.map((item) => this.put(item)).filter((entry) => entry.item.state);
  }

  /**
   * An editor drags a gutter icon along with its text, even when all of it is replaced, as by a branch switch.
   * Setting a range, changed or not, puts the icon back on its test.
   */
  placeAgain(uris: Set<string>): void {
    for (const { item, shown } of uris.size > 0 ? this.entries.values() : []) {
      if (item.line && uris.has(String(shown.uri))) {
        shown.range = lineRange(item.line);
      }
    }
  }

  tests(): Entry[] {
    return [...this.entries.values()].filter(({ item }) => item.state);
  }

  failures(): Entry[] {
    return this.tests().filter(({ item }) => item.failure);
  }

  /** Says "outdated" on the highest lines that hold only such tests, as VS Code dims them only a little. */
  labelOutdated(): vscode.TestItem[] {
    const before = this.outdated;
    this.outdated = new Set(this.outdatedAmong(listOf(this.controller.items)));
    for (const line of [...before, ...this.outdated]) {
      const entry = this.entries.get(line.id);
      if (entry) {
        this.describe(entry);
      }
    }
    return [...this.outdated];
  }

  private outdatedAmong(lines: vscode.TestItem[]): vscode.TestItem[] {
    return lines.flatMap((line) => {
      const children = listOf(line.children);
      const below = this.outdatedAmong(children);
      const all = below.length === children.length && below.every((child) => child.parent === line);
      return (children.length > 0 ? all : this.entries.get(line.id)?.item.outdated) ? [line] : below;
    });
  }

  private childrenOf(id?: string): vscode.TestItemCollection | undefined {
    return id ? this.entries.get(id)?.shown.children : this.controller.items;
  }

  private describe({ item, shown }: Entry): void {
    const words = [item.description, this.outdated.has(shown) && 'outdated'].filter(Boolean);
    shown.description = withoutIcons(words.join(' · ')); // VS Code would ignore a change to undefined.
  }

  private put(item: Item): Entry {
    let entry = this.entries.get(item.id);
    if (!entry) {
      const uri = item.uri ? vscode.Uri.parse(item.uri) : this.entries.get(item.parent ?? '')?.shown.uri;
      entry = { item, shown: this.controller.createTestItem(item.id, withoutIcons(item.label), uri) };
    }
    entry.item = item;
    this.describe(entry);
    // Setting a range costs a message, even if it is the same.
    if (entry.shown.range?.start.line !== lineRange(item.line)?.start.line) {
      entry.shown.range = lineRange(item.line);
    }
    if (!this.entries.has(item.id)) {
      this.entries.set(item.id, entry);
      this.childrenOf(item.parent)?.add(entry.shown);
    }
    return entry;
  }
}

export function listOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return Array.from(collection, ([, line]) => line);
}
