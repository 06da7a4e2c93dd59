// What Go wrote into the page. The types mirror document.go.

/** @typedef {{label: string, path?: string, url?: string}} File */
/** @typedef {{text: string, markdown: string, ofFile?: boolean}} Time */
/**
 * @typedef {{
 *   order: number, build?: string, number?: string, name: string, failing: number, partial?: boolean, title: string
 * }} Run
 */
/** @typedef {{name: string, runs: Run[]}} Series */
/**
 * @typedef {{
 *   label: string, path?: string, facts: string, duration: string, html?: File, series: number, root?: number
 * }} Source
 */
/** @typedef {{name: string, one: string, many: string, keyword?: string}} Counter */
/**
 * @typedef {{
 *   text: string, group: number, when: string, cases?: number[], full?: boolean, slowest?: number, all?: boolean,
 *   source?: number
 * }} Block
 */
/**
 * @typedef {{
 *   kind: string, label: number, parent?: number, file?: number, line?: number, source?: number
 * }} GroupRecord
 */

/**
 * @typedef {object} Document
 * @property {string} id
 * @property {string} title
 * @property {string} exported
 * @property {string} facts
 * @property {string} duration
 * @property {boolean} [partial] the page is about only a part of its reports
 * @property {boolean} [onlyFailures] no passes were recorded, so there is no pass rate
 * @property {boolean} [interrupted] some tests did not run, so there is no pass rate
 * @property {{state: string, title: string, text: string}} [notice]
 * @property {'failed' | 'unfinished' | 'partial' | 'passed'} outcome
 * @property {string} caveats
 * @property {string[]} runNotes
 * @property {string[]} problems
 * @property {Source[]} sources
 * @property {Series[]} series
 * @property {Counter[]} counters
 * @property {string} noChanges
 * @property {string} lines
 * @property {number[][]} messages
 * @property {string[]} pieces
 * @property {File[]} files
 * @property {Time[]} times
 * @property {string[]} durations
 * @property {number[]} microseconds
 * @property {GroupRecord[]} groups
 * @property {number[][]} cases
 * @property {number[]} slowest
 * @property {Block[]} outline
 */

/** @type {Document} */
export const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

const lines = data.lines.split('\n');

export const groups = data.groups.map((record, index) => ({
  index,
  kind: record.kind,
  label: lines[record.label],
  labelLine: record.label,
  parent: record.parent ?? 0,
  file: data.files[record.file ?? 0],
  line: record.line ?? 0,
  source: lines[record.source ?? 0],
}));

/** @typedef {typeof groups[number]} Group */

/** The first group holds every case. */
export const everything = groups[0];

// How many fields at the start of a record are lines that a search looks at.
export const SEARCHED_FIELDS = 6;

export const cases = data.cases.map((record, index) => ({
  index,
  name: lines[record[0]],
  source: lines[record[1]],
  badge: lines[record[2]],
  snippet: lines[record[3]],
  notes: lines[record[4]],
  build: lines[record[5]],
  flags: record[6],
  message: record[7],
  suite: groups[record[8]],
  type: groups[record[9]],
  failureType: groups[record[10]],
  cause: groups[record[11]],
  status: data.pieces[record[12]],
  verdict: data.pieces[record[13]],
  trend: data.pieces[record[14]],
  evidence: data.pieces[record[15]],
  history: data.pieces[record[16]],
  markdown: data.pieces[record[17]],
  markdownRow: data.pieces[record[18]],
  duration: data.durations[record[19]],
  microseconds: data.microseconds[record[19]],
  time: record[20],
  file: data.files[record[21]],
  line: record[22],
  origin: record[23],
  reruns: record[24],
  sameName: record[25],
}));

/** @typedef {typeof cases[number]} Case */

/** The reports and roots, without the reports inside a root. */
export const topSources = data.sources.filter((source) => source.root === undefined);

const positions = new Map(data.counters.map(({ name }, position) => [name, position]));

/** @param {string} counter */
export function positionOf(counter) {
  return positions.get(counter) ?? -1;
}

/**
 * Makes the test for whether a counter counts a case.
 * @param {string} counter
 * @returns {(test: {flags: number}) => boolean}
 */
export function is(counter) {
  const mask = 1 << positionOf(counter);
  return (test) => (test.flags & mask) !== 0;
}

/**
 * @param {string} counter
 * @param {number} n
 */
export function nounFor(counter, n) {
  return data.counters[positionOf(counter)][n === 1 ? 'one' : 'many'];
}

/**
 * A case's message with its colour codes.
 * @param {Case} test
 */
export function messageOf(test) {
  return data.messages[test.message].map((line) => lines[line]).join('\n');
}

/**
 * Names a case or a group in the saved view, the same from one run to the next.
 * @param {Case | Group} item
 * @returns {string}
 */
export function keyOf(item) {
  return 'kind' in item
    ? `${item.kind}/${groups[item.parent].label}/${item.label}/${item.source}`
    : `${keyOf(item.suite)}/${item.name}/${item.sameName}`;
}

/**
 * Names a case in a link and in a search. For a pytest test whose file is known, it is the node id.
 * @param {Case} test
 */
export function idOf(test) {
  return `${test.suite.label}::${test.name}`;
}
