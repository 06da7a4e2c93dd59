// Failures as cards, under their suites or their shared causes.

import { coloured, withoutColours } from './colours.js';
import { data, idOf, keyOf, messageOf } from './data.js';
import { digits, h } from './dom.js';
import { historyGrid } from './grid.js';
import { copy, isInEditor } from './host.js';
import { caseMarkdown } from './markdown.js';
import { state } from './state.js';
import { amount, button, fold, isOpen, isUnfolded, paged, pill, sourceLink, timeOf } from './widgets.js';
import { statusPill, trendStrip, unfoldButton, unfolder } from './widgets.js';

/** @typedef {import('./data.js').Case} Case */
/** @typedef {import('./data.js').Group} Group */
/** @typedef {import('./found.js').Found} Found */

const FIRST_CARDS = 20;
const FIRST_LINES = 1000;

/**
 * @param {Case} test
 * @param {string} key
 * @param {boolean} open
 */
function copyButtons(test, key, open) {
  const hasMessage = data.messages[test.message].length > 0;
  const hasColours = open && messageOf(test) !== withoutColours(messageOf(test));
  return h('span', 'copies',
    hasMessage && button(`message:${key}`, 'Copy message', () => copy('the message', withoutColours(messageOf(test)))),
    hasColours && button(`colours:${key}`, 'Copy with colours', () =>
      copy('the message with its colour codes', messageOf(test))),
    test.markdown && button(`case:${key}`, 'Copy case', () => copy('the case as Markdown', caseMarkdown(test))),
    !isInEditor && button(`link:${key}`, 'Copy link', () => copy('a link to the test', linkTo(test))));
}

/** @param {Case} test */
function linkTo(test) {
  const id = encodeURIComponent(idOf(test)).replaceAll('%2F', '/').replaceAll('%3A', ':');
  return new URL(`#${id}`, location.href).href;
}

/**
 * The whole message, and the facts that a card or a row has no room for.
 * @param {Case} test
 * @param {string} key
 */
function particulars(test, key) {
  const message = messageOf(test);
  const { shown, more } = paged(`lines:${key}`, message.split('\n'), FIRST_LINES);
  const facts = Object.entries({
    'Failure type': test.failureType.label, History: test.evidence, Ran: timeOf(test.time),
    Report: test.suite.file !== test.file && sourceLink(test.suite),
  });
  return [
    message ? h('pre', { class: 'plate', tabindex: 0, 'data-key': `text:${key}` }, coloured(shown.join('\n')))
      : test.snippet && h('p', 'plate', test.snippet),
    more,
    !key.startsWith('history:') && historyGrid(test),
    h('dl', 'particulars', facts.map(([name, value]) => value && h('div', '', h('dt', '', name), h('dd', '', value)))),
  ];
}

/**
 * @param {Case} test
 * @param {string} key
 * @param {boolean} open
 */
function footer(test, key, open) {
  const failureType = !test.snippet.startsWith(test.failureType.label) && test.failureType.label;
  const notes = [!open && failureType, test.build && `build: ${test.build}`, test.notes].filter(Boolean).join(' · ');
  return h('footer', '', test.source && h('span', '', sourceLink(test)), notes && h('span', '', notes),
    copyButtons(test, key, open));
}

/**
 * What a row unfolds to.
 * @param {Case} test
 * @param {string} key
 */
export function caseDetail(test, key) {
  return h('div', `case ${test.status}`, particulars(test, key), footer(test, key, true));
}

/**
 * @param {Case} test
 * @param {string} list
 */
function card(test, list) {
  const key = `${list}:${keyOf(test)}`;
  const [click, open] = [unfolder(key), isUnfolded(key, list !== 'cause')];
  return h('article', `case card ${test.status}`,
    h('header', { click },
      unfoldButton(key, open, h('span', 'name', test.name)), statusPill(test),
        pill(`verdict ${test.verdict}`, test.badge),
      h('span', 'aside', trendStrip(test), test.duration)),
    open ? particulars(test, key) : test.snippet && h('p', { class: 'plate snippet', click }, test.snippet),
    footer(test, key, open));
}

/**
 * @param {string} list
 * @param {Case[]} tests those of one suite are together
 * @param {(suite: Group) => number} size
 */
export function cardsBySuite(list, tests, size) {
  // A folded suite takes the room of one card, so that folding a long one brings up the next.
  let folded = false;
  const visible = tests.filter(({ suite }, i) => {
    const first = suite !== tests[i - 1]?.suite;
    folded = first ? !isOpen(`${list}:${keyOf(suite)}`) : folded;
    return first || !folded;
  });
  const { shown, more } = paged(list, visible, FIRST_CARDS);
  const panels = [...new Set(shown.map((test) => test.suite))].map((suite) =>
    h('div', 'panel', fold('h4', `${list}:${keyOf(suite)}`,
    [h('span', { class: 'path', title: suite.label }, h('bdi', '', suite.label)), pill('failed', digits(size(suite)))],
    () => shown.filter((test) => test.suite === suite).map((test) => card(test, list)))));
  return [...panels, more];
}

/**
 * @param {Group[]} causes
 * @param {Found} found
 */
export function causeList(causes, found) {
  const { shown, more } = paged('causes', causes, 5);
  const items = shown.map((cause) => {
    const key = keyOf(cause);
    const members = state.unfolded[key] ? paged(key, found.cases.filter((test) => test.cause === cause), FIRST_CARDS)
      : undefined;
    return h('div', 'cause',
      h('header', { click: unfolder(key) },
        unfoldButton(key, Boolean(members), pill('failed', amount('total', found.count('failing', cause))),
          h('span', 'error-text', cause.label)), sourceLink(cause)),
      members?.shown.map((test) => card(test, 'cause')), members?.more);
  });
  return h('div', 'panel', items, more);
}
