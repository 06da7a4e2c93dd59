// Finds the cases that hold every word. Each different line of text is in the
// page once, so it is searched once, however many cases share it.

import { withoutColours } from './colours.js';
import { SEARCHED_FIELDS, cases, data, is } from './data.js';

const haystack = `${withoutColours(data.lines).toLowerCase()}\n`;

const allReports = cases.filter(is('inAll'));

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
 * @param {string} word
 * @returns {(test: import('./data.js').Case) => boolean}
 */
function holds(word) {
  const inLine = linesHolding(word);
  const inMessage = data.messages.map((message) => message.some((line) => inLine[line]));
  // A status matches from its start, so that "failed" leaves out "xfailed".
  const statuses = data.counters.reduce((mask, { keyword }, position) => (keyword?.startsWith(word) ? mask | (1 << position) : mask), 0);
  return (test) => {
    for (let field = 0; field < SEARCHED_FIELDS; field++) {
      if (inLine[test.record[field]]) {
        return true;
      }
    }
    return Boolean(test.flags & statuses || inMessage[test.message] || inLine[test.suite.labelLine] ||
      inLine[test.type.labelLine] || inLine[test.failureType.labelLine]);
  };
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
  const scope = source < 0 ? allReports : cases.filter(is('inReport')).filter((test) => test.origin === source);
  return wordsOf(query.toLowerCase()).reduce((kept, word) => kept.filter(holds(word)), scope);
}
