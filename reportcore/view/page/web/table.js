// Tables that sort, unfold, and have columns to resize and hide. Tables of one kind share their settings.

import { h } from './dom.js';
import { save, state, update } from './state.js';
import { isUnfolded, paged, unfoldButton, unfolder } from './widgets.js';

/**
 * @template R
 * @typedef {object} Column
 * @property {string} title
 * @property {number} width
 * @property {(row: R) => string | number} value what it sorts by
 * @property {(row: R) => import('./dom.js').Child | import('./dom.js').Child[]} [cell] the value if absent
 * @property {string} [style]
 * @property {boolean} [shrinks] when the page is too narrow for the table
 * @property {boolean} [hidden] at first
 * @property {boolean} [live] its values follow the search
 */

/**
 * @template R
 * @typedef {object} Table
 * @property {string} kind
 * @property {string} [id] among the tables of its kind
 * @property {Column<R>[]} columns
 * @property {R[]} rows the same array at each drawing, so that it is sorted once
 * @property {(row: R) => unknown} keep
 * @property {(row: R) => string} key
 * @property {(row: R, key: string) => import('./dom.js').Child} [detail]
 * @property {number} [limit] of the kept rows, in their own order
 */

const MIN_WIDTH = 48;
const FIRST_ROWS = 15;

/** @type {WeakMap<object, {order: string, rows: any[]}>} */
const lastSorted = new WeakMap();

/** The kind of table whose list of columns is open. */
let chooserOpen = '';

/** @param {string} kind */
function settingsOf(kind) {
  return (state.tables[kind] ??= {});
}

/**
 * @template R
 * @param {R[]} rows
 * @param {Column<R>} column
 * @param {boolean} down
 */
function sortRows(rows, column, down) {
  let values = rows.map(column.value);
  if (typeof values[0] === 'string') {
    const texts = [...new Set(values)].map(String).sort(new Intl.Collator(undefined, { numeric: true }).compare);
    const ranks = new Map(texts.map((text, rank) => [text, rank]));
    values = values.map((text) => ranks.get(String(text)) ?? 0);
  }
  const sign = down ? -1 : 1;
  return [...rows.keys()].sort((a, b) => sign * (Number(values[a]) - Number(values[b]))).map((i) => rows[i]);
}

/**
 * @template R
 * @param {R[]} rows
 * @param {(row: R) => unknown} keep
 */
function firstKept(rows, keep, limit = Infinity) {
  const kept = [];
  for (let i = 0; i < rows.length && kept.length < limit; i++) {
    if (keep(rows[i])) {
      kept.push(rows[i]);
    }
  }
  return kept;
}

/**
 * @template R
 * @param {Table<R>} table
 * @returns {R[]}
 */
function keptRows({ kind, columns, rows, keep, limit }) {
  const { sort } = settingsOf(kind);
  const column = columns.find(({ title }) => title === sort?.column);
  if (!sort || !column || column.live || limit) {
    const kept = firstKept(rows, keep, limit);
    return sort && column ? sortRows(kept, column, sort.down) : kept;
  }
  const order = JSON.stringify(sort);
  let sorted = lastSorted.get(rows);
  if (sorted?.order !== order) {
    sorted = { order, rows: sortRows(rows, column, sort.down) };
    lastSorted.set(rows, sorted);
  }
  return sorted.rows.filter(keep);
}

/**
 * @template R
 * @param {string} kind
 * @param {Column<R>} column
 */
function isShown(kind, column) {
  return settingsOf(kind).shown?.[column.title] ?? !column.hidden;
}

/**
 * Columns share the page's width until one is resized; from then on each keeps its own.
 * @template R
 * @param {HTMLTableElement} element
 * @param {string} kind
 * @param {Column<R>[]} columns
 */
function applyWidths(element, kind, columns) {
  const { widths } = settingsOf(kind);
  const pixels = columns.map((column) => widths?.[column.title] ?? column.width);
  const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, width) => total + width, 0);
  // Where the page is too narrow for all, the columns of long text give up to half of their width.
  const gives = columns.map((column, i) => (column.shrinks && !widths ? pixels[i] / 2 : 0));
  const lacking = `clamp(0px, ${sum(pixels)}px - 100cqw, ${sum(gives)}px)`;
  element.querySelectorAll('th').forEach((header, i) => {
    header.style.width = `calc(${pixels[i]}px - ${lacking} * ${gives[i] / (sum(gives) || 1)})`;
  });
  element.style.width = `calc(${sum(pixels)}px - ${lacking})`;
  element.classList.toggle('resized', widths !== undefined);
}

/**
 * @template R
 * @param {HTMLTableElement} element
 * @param {string} kind
 * @param {Column<R>[]} columns
 * @param {number} index
 * @param {string} key
 */
function resizer(element, kind, columns, index, key) {
  const { title } = columns[index];
  const begin = () => {
    const settings = settingsOf(kind);
    const widths = (settings.widths ??= {});
    element.querySelectorAll('th').forEach((header, i) => (widths[columns[i].title] = header.offsetWidth));
    const start = widths[title];
    return (/** @type {number} */ by) => {
      widths[title] = Math.max(MIN_WIDTH, start + by);
      applyWidths(element, kind, columns);
      save();
    };
  };
  const handle = h('span', {
    class: 'resizer', role: 'separator', tabindex: 0, 'aria-orientation': 'vertical', 'aria-label': `Resize ${title}`,
      'data-key': `resize:${key}`,
    'aria-valuenow': settingsOf(kind).widths?.[title] ?? columns[index].width,
      title: 'Drag to resize; double-click to reset',
    pointerdown: (/** @type {PointerEvent} */ down) => {
      const resize = begin();
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = (move) => resize(move.clientX - down.clientX);
    },
    lostpointercapture: () => {
      handle.onpointermove = null;
      for (const other of document.querySelectorAll('table')) {
        if (other.dataset.kind === kind) {
          applyWidths(other, kind, columns);
        }
      }
    },
    dblclick: () => update(() => delete settingsOf(kind).widths),
    keydown: (/** @type {KeyboardEvent} */ event) => {
      const step = { ArrowLeft: -16, ArrowRight: 16 }[event.key];
      if (step) {
        event.preventDefault();
        update(() => begin()(step));
      }
    },
  });
  return handle;
}

/**
 * @template R
 * @param {Table<R>} table
 */
export function drawTable(table) {
  const { kind, id = kind } = table;
  const settings = settingsOf(kind);
  const columns = table.columns.filter((column) => isShown(kind, column));
  const { shown, more } = paged(id, keptRows(table), FIRST_ROWS, kind !== 'all');
  const element = h('table', { 'data-kind': kind });

  const headers = columns.map(({ title, style }, index) => {
    const sort = settings.sort?.column === title ? settings.sort : undefined;
    const click = () => update(() =>
      (settings.sort = sort?.down ? undefined : { column: title, down: sort !== undefined }));
    return h('th', { scope: 'col', class: style, 'aria-sort': sort && (sort.down ? 'descending' : 'ascending') },
      h('button', { type: 'button', 'data-key': `sort:${id}:${title}`, click }, title),
      resizer(element, kind, columns, index, `${id}:${title}`));
  });

  const rows = shown.flatMap((row) => {
    const key = `${id}:${table.key(row)}`;
    const open = isUnfolded(key, kind === 'failing');
    const cells = columns.map((column, index) => {
      const content = (column.cell ?? column.value)(row);
      const twisty = index === 0 && unfoldButton(key, open, h('span', 'unseen', 'Details'));
      const cell = h('td', { class: column.style, 'data-title': column.title }, twisty, content);
      cell.title = [...cell.childNodes].slice(index === 0 ? 1 : 0).map((node) => node.textContent).join('');
      return cell;
    });
    const detail = open && table.detail &&
      h('tr', 'detail', h('td', { colspan: columns.length }, table.detail(row, key)));
    return [h('tr', { class: open ? 'row open' : 'row', click: unfolder(key) }, cells), detail];
  });

  element.append(h('thead', '', h('tr', '', headers)), h('tbody', '', rows));
  applyWidths(element, kind, columns);
  return h('div', 'panel', h('div', { class: 'scroller', 'data-key': `scroll:${id}` }, element), more);
}

/**
 * @template R
 * @param {string} kind
 * @param {Column<R>[]} columns
 */
export function columnChooser(kind, columns) {
  const shown = columns.filter((column) => isShown(kind, column));
  const choices = columns.map((column) => {
    const change = () => update(() => ((settingsOf(kind).shown ??= {})[column.title] = !shown.includes(column)));
    const box = h('input', { type: 'checkbox', 'data-key': `column:${kind}:${column.title}`, change });
    box.checked = shown.includes(column);
    box.disabled = box.checked && shown.length === 1;
    return h('label', '', box, column.title);
  });
  const summary = h('summary', { 'data-key': `columns:${kind}`, click: () => (chooserOpen = chooser.open ? '' : kind) },
    'Columns');
  const chooser = h('details', { class: 'chooser', 'data-kind': kind }, summary, h('div', 'menu', choices));
  chooser.open = chooserOpen === kind;
  return chooser;
}

/**
 * Closes the lists of columns, but for one that holds the given element.
 * @param {EventTarget | null} spared
 */
export function closeChoosers(spared) {
  for (const chooser of document.querySelectorAll('details')) {
    if (chooser.open && !(spared instanceof Node && chooser.contains(spared))) {
      if (chooser.contains(document.activeElement)) {
        chooser.querySelector('summary')?.focus();
      }
      [chooser.open, chooserOpen] = [false, ''];
    }
  }
}
