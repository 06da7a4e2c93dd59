// Finds the cases that hold every word. Each different line of text is in the
// page once, so it is searched once, however many cases share it.

import { withoutColours } from './colours.js';
import { SEARCHED_FIELDS, cases, data, idOf } from './data.js';

const haystack = `${withoutColours(data.lines).toLowerCase()}\n`;

// Each case's flags, message and lines, side by side: a search reads them all for every word.
const STRIDE = SEARCHED_FIELDS + 5;
const packed = new Int32Array(cases.length * STRIDE);
cases.forEach(({ flags, message, suite, type, failureType }, i) => {
  packed.set([flags, message, suite.labelLine, type.labelLine, failureType.labelLine], i * STRIDE);
  packed.set(data.cases[i].slice(0, SEARCHED_FIELDS), i * STRIDE + 5);
});

/** @type {number[]} */
const lineEnds = [];
for (let end = haystack.indexOf('\n'); end >= 0; end = haystack.indexOf('\n', end + 1)) {
  lineEnds.push(end);
}

/**
 * @param {string} word
 * @param {Uint8Array} found
 */
function linesHolding(word, found = new Uint8Array(lineEnds.length)) {
  for (let line = 0, at = haystack.indexOf(word); at >= 0; at = haystack.indexOf(word, lineEnds[line])) {
    while (lineEnds[line] < at) {
      line++;
    }
    found[line] = 1;
  }
  return found;
}

/**
 * Unmarks the cases that lack a word.
 * @param {Uint8Array} kept
 * @param {string} word
 */
function narrow(kept, word) {
  const inLine = linesHolding(word);
  // Where a test's file was not found, it has only the dotted name that JUnit gives.
  if (/\/.*\.py$/.test(word)) {
    linesHolding(word.slice(0, -'.py'.length).replaceAll('/', '.'), inLine);
  }
  const inMessage = data.messages.map((message) => message.some((line) => inLine[line]));
  // A status matches from its start, so that "failed" leaves out "xfailed".
  const statuses = data.counters.reduce((mask, { keyword }, position) =>
    (keyword?.startsWith(word) ? mask | (1 << position) : mask), 0);
  for (let i = 0, at = 0; i < kept.length; i++, at += STRIDE) {
    let holds = (packed[at] & statuses) !== 0 || inMessage[packed[at + 1]];
    for (let field = 2; field < STRIDE && !holds; field++) {
      holds = inLine[packed[at + field]] === 1;
    }
    if (!holds) {
      kept[i] = 0;
    }
  }
}

/** @param {string} query */
export function wordsOf(query) {
  return query.split(/\s+/).filter(Boolean);
}

/**
 * Takes off what a shell or a log puts around a node id.
 * @param {string} query
 */
function unquoted(query) {
  return query.trim().replace(/^(['"`])(.*)\1$/, '$2').replace(/(?<!\S)\.[/\\]/g, '');
}

/**
 * A whole node id finds only its test. Any other is searched for part by part, as a case has its file and its name
 * apart.
 * @param {(test: import('./data.js').Case) => boolean} keep
 * @param {string} query
 */
export function search(keep, query) {
  query = unquoted(query);
  const exact = query.includes('::') ? cases.filter((test) => query.endsWith(test.name) && idOf(test) === query) : [];
  if (exact.length > 0) {
    return exact.filter(keep);
  }
  const kept = new Uint8Array(cases.length);
  cases.forEach((test, i) => (kept[i] = Number(keep(test))));
  for (const word of wordsOf(query.toLowerCase().replace(/(?<=\S)::/g, ' '))) {
    narrow(kept, word);
  }
  return cases.filter((_, i) => kept[i]);
}
