// The levels of the tree that the view has asked for.
//
// From a refresh until its answer, VS Code knows no line, and a click on one does nothing.
// So the new levels are fetched first, and the view is refreshed only if they differ.

import { isDeepStrictEqual } from 'node:util';
import type { TreeNode } from './protocol';

type Parent = string | undefined;

export class TreeLevels {
  private shown = new Map<Parent, TreeNode[]>();
  private fetchedAhead = new Map<Parent, TreeNode[]>();
  private updating = Promise.resolve();
  private due = false;

  constructor(
    private readonly fetch: (parent: Parent) => Promise<TreeNode[]>,
    private readonly refresh: () => void,
  ) {}

  async children(parent: Parent): Promise<TreeNode[]> {
    const nodes = this.fetchedAhead.get(parent) ?? (await this.fetch(parent));
    this.shown.set(parent, nodes);
    return nodes;
  }

  /** Calls that come during one update share the next. */
  update(): void {
    if (!this.due) {
      this.due = true;
      this.updating = this.updating.then(() => this.fetchAhead());
    }
  }

  private async fetchAhead(): Promise<void> {
    this.due = false;
    const level = async (parent: Parent) => [parent, await this.fetch(parent)] as const;
    // After an error, the view asks for itself.
    this.fetchedAhead = new Map(await Promise.all([...this.shown.keys()].map(level)).catch(() => []));
    if (this.shown.size === 0 || !isDeepStrictEqual(this.shown, this.fetchedAhead)) {
      this.shown = new Map();
      this.refresh();
    }
  }
}
