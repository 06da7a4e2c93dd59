// What the page can be narrowed to, besides words: a report, a status and a badge.

import { cases, data, is, nounFor } from './data.js';
import { h } from './dom.js';
import { state, update } from './state.js';

/** @typedef {import('./data.js').Case} Case */

const STATUSES = [
  'failing', 'failed', 'error', 'carried', 'passed', 'skipped', 'xfailed', 'xpassed', 'retried', 'newError', 'fixed',
  'newTest', 'slower', 'leftOut', 'outdated',
];

/**
 * The worded parts of a badge, with N for a number: "failing for 4 runs · 2 retries" has two, and "flaky · 63%" one.
 * @param {string} badge
 */
function kindsIn(badge) {
  return badge.split(' · ').filter((part) => /\p{L}{4}/u.test(part)).map((part) =>
    part.replace(/(?<!\S)\d+(?!\S)/g, 'N'));
}

const kindsOf = new Map([...new Set(cases.map((test) => test.badge))].map((badge) => [badge, kindsIn(badge)]));
const occurring = cases.reduce((flags, test) => flags | test.flags, 0);

/** Each filter's choices: the value in the state, and its text. */
export const choices = {
  source: new Map(data.sources.length > 1 ? data.sources.map(({ label }) => [label, label]) : []),
  status: new Map(STATUSES.filter((counter) => is(counter)({ flags: occurring })).map((counter) =>
    [counter, nounFor(counter, 2)])),
  badge: new Map([...kindsOf.values()].flat().sort().map((kind) => [kind, kind])),
};

export const FILTERS = /** @type {(keyof choices)[]} */ (Object.keys(choices));

// A choice from an earlier run may be gone.
for (const name of FILTERS) {
  state[name] = choices[name].has(state[name]) ? state[name] : '';
}

/** @param {Partial<typeof state>} filters */
export function setFilters(filters) {
  update(() => Object.assign(state, filters, { lengths: {} }));
}

/**
 * Makes the test for whether a case is among those of the chosen report or root.
 * @param {number} source an index, or -1 for all
 * @returns {(test: Case) => boolean}
 */
export function isFrom(source) {
  const [inAll, inReport] = [is('inAll'), is('inReport')];
  return source < 0 ? inAll : (test) =>
    (test.origin === source ? inReport(test) : data.sources[test.origin].root === source && inAll(test));
}

/** @returns {(test: Case) => boolean} */
export function hasStatusAndBadge() {
  const hasStatus = is(state.status);
  return (test) => (!state.status || hasStatus(test)) &&
    (!state.badge || Boolean(kindsOf.get(test.badge)?.includes(state.badge)));
}

/**
 * A figure that narrows the page to the tests behind it.
 * @param {string} counter
 * @param {...import('./dom.js').Child} content
 */
export function statusButton(counter, ...content) {
  const chosen = state.status === counter;
  return h('button', {
    type: 'button', class: 'narrows', 'data-key': `status:${counter}`, 'aria-pressed': chosen,
    title: chosen ? 'Show every status' : `Show only: ${nounFor(counter, 2)}`,
      click: () => setFilters({ status: chosen ? '' : counter }),
  }, ...content);
}
