// Small parts that several sections share.

import { data, is, nounFor } from './data.js';
import { digits, h } from './dom.js';
import { link } from './host.js';
import { medium, state, toggle, update } from './state.js';

/** @typedef {import('./dom.js').Child} Child */

/** @type {Record<string, string>} */
export const OUTCOMES = { P: 'passed', F: 'failed', S: 'skipped', R: 'retried', '.': 'absent' };

const MOST_PRINTED = 2000;

/**
 * Such as "3 failing tests".
 * @param {string} counter
 * @param {number} n
 */
export function amount(counter, n) {
  return `${digits(n)} ${nounFor(counter, n)}`;
}

/**
 * @param {import('./found.js').Found} found
 * @param {import('./data.js').Group} [group]
 */
export function score(found, group) {
  return `${digits(found.count('passing', group))}/${digits(found.count('decided', group))}`;
}

/**
 * @param {string} tone
 * @param {string} text
 */
export function pill(tone, text) {
  return text && h('span', `pill ${tone}`, text);
}

/**
 * A pass on older code is not drawn green.
 * @param {import('./data.js').Case} test
 */
export function statusPill(test) {
  if (!is('outdated')(test)) {
    return pill(test.status, test.status);
  }
  return pill(is('failing')(test) || is('carried')(test) ? test.status : 'outdated', `${test.status}, outdated`);
}

/**
 * @param {string} key
 * @param {string} text
 * @param {() => void} action
 * @param {import('./dom.js').Attributes} attributes
 */
export function button(key, text, action, attributes = {}) {
  const click = (/** @type {Event} */ event) => {
    event.stopPropagation();
    action();
  };
  return h('button', { type: 'button', 'data-key': key, click, ...attributes }, text);
}

/** @param {{file: import('./data.js').File, line: number, source: string}} place */
export function sourceLink({ file, line, source }) {
  if (!file.path) {
    return source;
  }
  return link({ class: 'source' }, file.url, { type: 'open', path: file.path, line: line || 1 }, source);
}

/** @param {import('./data.js').Case} test */
export function trendStrip(test) {
  const outcomes = [...test.trend].map((letter) => OUTCOMES[letter]);
  const attributes = { class: 'trend', role: 'img', 'aria-label': `Oldest first: ${outcomes.join(', ')}`,
    title: test.evidence };
  return test.trend && h('span', attributes, outcomes.map((outcome) => h('i', outcome)));
}

/** @param {number} index */
export function timeOf(index) {
  const { text, ofFile } = data.times[index];
  return ofFile ? h('i', { title: `${text}: when the report file was written, as it gives no date` }, text) : text;
}

/** @param {string} key of a fold */
export function isOpen(key) {
  return medium.print || state.allFolded === Boolean(state.folded[key]);
}

/**
 * A heading that folds its body, which is made only when it shows.
 * @param {'h2' | 'h3' | 'h4'} level
 * @param {string} key
 * @param {Child[]} title
 * @param {() => Child | Child[]} body
 * @param {() => Child} [tools]
 */
export function fold(level, key, title, body, tools) {
  const open = isOpen(key);
  const attributes = { type: 'button', class: 'twisty', 'aria-expanded': open, 'data-key': `fold:${key}`, click: () =>
    toggle(state.folded, key) };
  return h('section', { class: `fold ${level}`, 'data-fold': key },
    h('header', '', h(level, '', h('button', attributes, title)), open && tools?.()),
    open && body());
}

/**
 * The start of a long list, and the button that shows more.
 * @template T
 * @param {string} key
 * @param {T[]} items
 * @param {number} length
 * @param {boolean} printed whether paper gets all of it
 */
export function paged(key, items, length, printed = true) {
  length = Math.max(state.lengths[key] ?? length, medium.print && printed ? MOST_PRINTED : 0);
  const more = items.length > length && h('p', 'more',
    // With a new key each time, the focus goes on to the first new item.
    button(`more:${key}:${length}`, 'Show more', () =>
      update(() => (state.lengths[key] = length + Math.max(length, 50)))),
    `${digits(length)} of ${digits(items.length)} shown`);
  return { shown: items.slice(0, length), more };
}

/**
 * Makes the listener of something that unfolds on a click, but not when text in it was selected.
 * @param {string} key
 */
export function unfolder(key) {
  return (/** @type {MouseEvent} */ event) => {
    const selection = getSelection();
    const onButton = event.target instanceof Element && event.target.closest('button');
    if (onButton || !selection?.toString()) {
      toggle(state.unfolded, key);
    }
  };
}

/**
 * @param {string} key of a card or a row
 * @param {boolean} isFailure in a list of failures, so that Unfold all opens its message
 */
export function isUnfolded(key, isFailure) {
  return Boolean(state.unfolded[key]) !== (isFailure && state.allMessages);
}

/**
 * The keyboard's way to unfold; its click reaches the unfolder around it.
 * @param {string} key
 * @param {boolean} open
 * @param {...(Child | Child[])} content
 */
export function unfoldButton(key, open, ...content) {
  const attributes = { type: 'button', class: 'twisty', 'aria-expanded': open, 'data-key': `unfold:${key}` };
  return h('button', attributes, ...content);
}
