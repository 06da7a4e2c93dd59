// How the reader has set the page up. It outlives a reload, and a new run.

import { recall, remember } from './host.js';

/**
 * @typedef {{
 *   sort?: {column: string, down: boolean}, widths?: Record<string, number>, shown?: Record<string, boolean>
 * }} TableState
 */

const defaults = {
  query: '',
  /** The label of the report that the page is narrowed to. */
  source: '',
  /** The name of a counter. */
  status: '',
  badge: '',
  layout: 'cards',
  allFolded: false,
  /** @type {Record<string, boolean>} sections that differ from allFolded */
  folded: {},
  allMessages: false,
  /** @type {Record<string, boolean>} rows and cards that were clicked; those of failures differ from allMessages */
  unfolded: {},
  /** @type {Record<string, number>} how much of each long list is shown */
  lengths: {},
  /** @type {Record<string, TableState>} by kind of table */
  tables: {},
  scroll: 0,
};

/** @type {typeof defaults} */
export const state = Object.assign(defaults, recall());

export const changes = new EventTarget();

export function save() {
  remember(state);
}

/**
 * Changes the state, saves it, and has the page drawn again.
 * @param {() => unknown} change
 */
export function update(change) {
  change();
  save();
  changes.dispatchEvent(new Event('change'));
}

/**
 * @param {Record<string, boolean>} set
 * @param {string} key
 */
export function toggle(set, key) {
  update(() => (set[key] ? delete set[key] : (set[key] = true)));
}

/** Paper cannot be unfolded or asked for more, so the page is drawn in full for it. */
export const medium = { print: false };
