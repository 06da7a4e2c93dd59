// The sections below the summary, the failures first. One with nothing to show is left out.

import { cardsBySuite, caseDetail, causeList } from './cards.js';
import { CASE, caseColumns, durationBar, gridColumn, groupColumns } from './columns.js';
import { cases, data, groups, is, keyOf, topSources } from './data.js';
import { digits, h } from './dom.js';
import { link } from './host.js';
import { state, update } from './state.js';
import { columnChooser, drawTable } from './table.js';
import { OUTCOMES, button, fold, pill } from './widgets.js';

/** @typedef {import('./found.js').Found} Found */
/** @typedef {import('./data.js').Case} Case */
/** @typedef {import('./data.js').Group} Group */
/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./columns.js').CaseColumn} CaseColumn */

const SLOWEST = 10;

// Many runners give a source for failures alone.
const whereabouts = cases.every((test) => test.source) ? CASE.source : CASE.file;

/** @param {string} kind */
const groupsOf = (kind) => groups.filter((group) => group.kind === kind);
/** @param {string} counter */
const bySuite = (counter) => cases.filter(is(counter)).sort((a, b) => a.suite.index - b.suite.index);

const lists = {
  failing: bySuite('failing'), carried: bySuite('carried'), flaky: cases.filter(is('flaky')),
    fixed: cases.filter(is('fixed')),
  slower: cases.filter(is('slower')), newTest: cases.filter(is('newTest')),
  troubled: cases.filter(is('troubled')), slowest: data.slowest.map((index) => cases[index]),
  leftOut: cases.filter(is('leftOut')), outdated: cases.filter(is('outdated')),
  type: groupsOf('type'), failureType: groupsOf('failureType'), file: groupsOf('file'), cause: groupsOf('cause'),
};

// The list is left out where the outcome or the list of tests not in the last run says as much.
const listsOutdated = lists.outdated.length < cases.length && lists.outdated.some(is('total'));

/**
 * @param {string} key
 * @param {string} title
 * @param {number} size
 * @param {() => Child | Child[]} body
 * @param {() => Child} [tools]
 */
function section(key, title, size, body, tools) {
  return size > 0 && fold('h2', key, [title, h('span', 'size', digits(size))], body, tools);
}

/**
 * @param {Found} found
 * @param {string} kind
 * @param {string} title
 * @param {number} size
 * @param {{rows: Case[], columns: CaseColumn[], limit?: number}} table
 * @param {Child} [legend]
 */
function caseSection(found, kind, title, size, table, legend) {
  return section(kind, title, size,
    () => drawTable({ ...table, kind, keep: (test) => found.has(test), key: keyOf, detail: caseDetail }),
    () => h('div', 'tools', legend, columnChooser(kind, table.columns)));
}

/** @param {Found} found */
function failingSection(found) {
  const columns = caseColumns(CASE.name, CASE.failureType, CASE.message, CASE.source, CASE.time);
  /** @type {(id: string, keep: (test: Case) => boolean) => Child | Child[]} */
  const body = (id, keep) => (state.layout === 'table'
    ? drawTable({ kind: 'failing', id, columns, rows: lists.failing, keep, key: keyOf, detail: caseDetail })
    : cardsBySuite(id, lists.failing.filter(keep), (suite) => found.count('failing', suite)));
  const byType = () => lists.type.map((type) => found.count('failing', type) > 0 &&
    fold('h3', keyOf(type), [type.label, pill('failed', digits(found.count('failing', type)))],
      () => body(keyOf(type), (test) => test.type === type && found.has(test))));
  const layouts = Object.entries({ cards: 'Cards', table: 'Table' }).map(([layout, text]) =>
    button(`layout:${layout}`, text, () => update(() => (state.layout = layout)),
      { 'aria-pressed': state.layout === layout }));
  return section('failing', 'Failing tests', found.count('failing'),
    () => (lists.type.length > 1 ? byType() : body('failing', (test) => found.has(test))),
    () => h('div', 'tools', state.layout === 'table' && columnChooser('failing', columns),
      h('div', { class: 'switch', role: 'group', 'aria-label': 'Layout' }, layouts)));
}

/** @param {CaseColumn} column */
const withoutBuild = (column) => (column === CASE.build ? { ...column, hidden: true } : column);

/** @param {Found} found */
function historySection(found) {
  const legend = h('span', 'legend',
    Object.values(OUTCOMES).map((outcome) => h('span', 'grid', h('i', outcome), outcome)));
  return caseSection(found, 'history', 'History', found.count('troubled'),
    { rows: lists.troubled, columns: caseColumns(CASE.name, gridColumn, CASE.verdict).map(withoutBuild) }, legend);
}

/** @param {Found} found */
function slowestSection(found) {
  const longest = lists.slowest.find((test) => found.has(test))?.microseconds ?? 0;
  return caseSection(found, 'slowest', 'Slowest tests', Math.min(SLOWEST, found.count('timed')),
    { rows: lists.slowest, limit: SLOWEST,
      columns: caseColumns(CASE.name, durationBar(longest), CASE.status, whereabouts) });
}

/**
 * @param {Found} found
 * @param {'type' | 'failureType' | 'file'} kind
 * @param {string} title
 */
function tallySection(found, kind, title) {
  const keep = (/** @type {Group} */ group) => found.count('total', group);
  const columns = groupColumns(found, kind, title);
  return section(kind, `By ${title.toLowerCase()}`, lists[kind].filter(keep).length,
    () => drawTable({ kind, columns, rows: lists[kind], keep, key: keyOf }), () => columnChooser(kind, columns));
}

/**
 * @param {import('./data.js').Source} source
 * @param {string} [style]
 */
export function htmlReportLink({ html, path }, style) {
  return html && link({ class: style }, html.url, { type: 'openReport', report: path }, 'Open HTML report');
}

function reportsSection() {
  /** @type {import('./table.js').Column<import('./data.js').Source>[]} */
  const columns = [
    { title: 'Report', width: 240, value: (source) => source.label },
    { title: 'Run', width: 460, value: (source) => data.sources.indexOf(source), cell: (source) => source.facts },
    { title: 'HTML report', width: 160, hidden: !data.sources.some((source) => source.html),
      value: (source) => source.html?.label ?? '', cell: (source) => htmlReportLink(source) },
  ];
  return section('reports', 'Reports', topSources.length,
    () => drawTable({ kind: 'reports', columns, rows: topSources, keep: () => true, key: (source) => source.label }),
    () => columnChooser('reports', columns));
}

/**
 * @param {Found} found
 * @param {boolean} narrowed to one report, or by a search
 */
export function sections(found, narrowed) {
  const causes = lists.cause.filter((cause) => found.count('failing', cause));
  return [
    section('causes', 'Shared causes', causes.length, () => causeList(causes, found)),
    failingSection(found),
    section('carried', 'Carried failures', found.count('carried'),
      () => cardsBySuite('carried', lists.carried.filter((test) => found.has(test)), (suite) =>
        found.count('carried', suite))),
    caseSection(found, 'flaky', 'Flaky tests', found.count('flaky'),
      { rows: lists.flaky, columns: caseColumns(CASE.name, CASE.status, CASE.verdict, CASE.trend, CASE.evidence) }),
    caseSection(found, 'slower', 'Slower tests', found.count('slower'),
      { rows: lists.slower, columns: caseColumns(CASE.name, { ...CASE.verdict, width: 340 }, whereabouts) }),
    caseSection(found, 'fixed', 'Fixed tests', found.count('fixed'),
      { rows: lists.fixed, columns: caseColumns(CASE.name, CASE.verdict, CASE.trend, CASE.source, CASE.time) }),
    caseSection(found, 'new', 'New tests', found.count('newTest'),
      { rows: lists.newTest, columns: caseColumns(CASE.name, CASE.status, whereabouts, CASE.time) }),
    historySection(found),
    caseSection(found, 'leftOut', 'Not in the last run', found.count('leftOut'),
      { rows: lists.leftOut, columns: caseColumns(CASE.name, CASE.status, whereabouts, CASE.time) }),
    listsOutdated && caseSection(found, 'outdated', 'Outdated tests', found.count('outdated'),
      { rows: lists.outdated, columns: caseColumns(CASE.name, CASE.status, whereabouts, CASE.time) }),
    tallySection(found, 'type', 'Type'),
    tallySection(found, 'failureType', 'Failure type'),
    tallySection(found, 'file', 'File'),
    slowestSection(found),
    caseSection(found, 'all', 'All tests', found.cases.length,
      { rows: cases, columns: caseColumns(CASE.name, CASE.status, CASE.verdict, whereabouts, CASE.duration,
        CASE.time) }),
    !narrowed && topSources.length > 1 && reportsSection(),
  ];
}
