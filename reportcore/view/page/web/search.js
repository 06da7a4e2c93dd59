// Finds the cases that hold every word. Each different line of text is in the
// page once, so it is searched once, however many cases share it.

import { withoutColours } from './colours.js';
import { SEARCHED_FIELDS, cases, data, is } from './data.js';

const haystack = `${withoutColours(data.lines).toLowerCase()}\n`;

// Each case's flags, message and lines, side by side: a search reads them all for every word.
const STRIDE = SEARCHED_FIELDS + 5;
const packed = new Int32Array(cases.length * STRIDE);
cases.forEach(({ flags, message, suite, type, failureType }, i) => {
  packed.set([flags, message, suite.labelLine, type.labelLine, failureType.labelLine], i * STRIDE);
  packed.set(data.cases[i].slice(0, SEARCHED_FIELDS), i * STRIDE + 5);
});

const inAllReports = Uint8Array.from(cases.map(is('inAll')), Number);

/** @type {number[]} */
const lineEnds = [];
for (let end = haystack.indexOf('\n'); end >= 0; end = haystack.indexOf('\n', end + 1)) {
  lineEnds.push(end);
}

/** @param {string} word */
function linesHolding(word) {
  const found = new Uint8Array(lineEnds.length);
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
  const inMessage = data.messages.map((message) => message.some((line) => inLine[line]));
  // A status matches from its start, so that "failed" leaves out "xfailed".
  const statuses = data.counters.reduce((mask, { keyword }, position) => (keyword?.startsWith(word) ? mask | (1 << position) : mask), 0);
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
 * @param {number} source the index of a report, or -1 for all
 * @param {string} query
 */
export function search(source, query) {
  const inReport = is('inReport');
  const kept = source < 0 ? inAllReports.slice() : Uint8Array.from(cases, (test) => Number(test.origin === source && inReport(test)));
  for (const word of wordsOf(query.toLowerCase())) {
    narrow(kept, word);
  }
  return cases.filter((_, i) => kept[i]);
}
