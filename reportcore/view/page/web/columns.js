// The columns of each kind of table.

import { cases, groups, is } from './data.js';
import { digits, h, sized } from './dom.js';
import { historyGrid } from './grid.js';
import { pill, score, sourceLink, statusPill, timeOf, trendStrip } from './widgets.js';

/** @typedef {import('./data.js').Case} Case */
/** @typedef {import('./data.js').Group} Group */
/** @typedef {import('./table.js').Column<Case>} CaseColumn */
/** @typedef {import('./table.js').Column<Group>} GroupColumn */

/** @param {Group} group */
function groupLink(group) {
  return sourceLink({ ...group, source: group.label });
}

/** @satisfies {Record<string, CaseColumn>} */
export const CASE = {
  name: { title: 'Test', width: 330, shrinks: true, style: 'name', value: (test) => test.name },
  status: { title: 'Status', width: cases.some(is('outdated')) ? 160 : 96, value: (test) => test.status,
    cell: statusPill },
  verdict: { title: 'Verdict', width: 200, style: 'badge', value: (test) => test.badge,
    cell: (test) => pill(`verdict ${test.verdict}`, test.badge) },
  trend: { title: 'Trend', width: 120, value: (test) => (test.trend ? test.trend.split('F').length : 0),
    cell: trendStrip },
  evidence: { title: 'History', width: 300, shrinks: true, value: (test) => test.evidence },
  build: { title: 'Build', width: 130, shrinks: true, value: (test) => test.build },
  type: { title: 'Type', width: 110, value: (test) => test.type.label },
  failureType: { title: 'Failure type', width: 130, value: (test) => test.failureType.label },
  message: { title: 'Message', width: 250, shrinks: true, style: 'code', value: (test) => test.snippet },
  file: { title: 'File', width: 200, shrinks: true, value: (test) => test.suite.label,
    cell: (test) => groupLink(test.suite) },
  source: { title: 'Source', width: 230, shrinks: true, value: (test) => test.source, cell: sourceLink },
  duration: { title: 'Duration', width: 100, style: 'number', value: (test) => test.microseconds,
    cell: (test) => test.duration },
  time: { title: 'Time', width: 204, value: (test) => test.time, cell: (test) => timeOf(test.time) },
};

/** @type {Set<CaseColumn>} those that no case fills, such as verdicts without history */
const unfilled = new Set(Object.values(CASE).filter((column) => !cases.some((test) => column.value(test))));

/**
 * @param {CaseColumn[]} wanted
 * @returns {CaseColumn[]} with the others to choose from
 */
export function caseColumns(...wanted) {
  const shown = wanted.toSpliced(2, 0, CASE.build).filter((column) => !unfilled.has(column));
  const others = Object.values(CASE).filter(({ title }) => !shown.some((column) => column.title === title));
  return [...shown, ...others.map((column) => ({ ...column, hidden: true }))];
}

/**
 * @param {number} longest microseconds
 * @returns {CaseColumn}
 */
export function durationBar(longest) {
  const cell = (/** @type {Case} */ test) =>
    h('span', 'measure', h('span', '', test.duration), sized(h('i', 'meter'), test.microseconds / longest));
  return { ...CASE.duration, width: 300, style: undefined, cell };
}

/** @type {CaseColumn} */
export const gridColumn = {
  title: 'Builds, oldest first', width: 640, shrinks: true, style: 'builds',
  value: (test) => test.history.split('F').length, cell: historyGrid,
};

/**
 * @param {import('./found.js').Found} found
 * @param {string} kind
 * @param {string} title
 * @returns {GroupColumn[]}
 */
export function groupColumns(found, kind, title) {
  /** @type {(title: string, counter: string, tone: string) => GroupColumn} */
  const counted = (title, counter, tone) => ({
    title, width: 96, style: 'number', live: true, hidden: counter !== 'failing' && !found.count('compared'),
      value: (group) => found.count(counter, group),
    cell: (group) => h('span', found.count(counter, group) ? `toned ${tone}` : 'nil',
      digits(found.count(counter, group))),
  });
  const rate = (/** @type {Group} */ group) => found.count('passing', group) / (found.count('decided', group) || 1);
  /** @type {GroupColumn} */
  const scored = {
    title: 'Score', width: 190, live: true, value: rate,
    cell: (group) => h('span', 'measure',
      h('span', '', score(found, group)),
      sized(h('i', found.count('failing', group) ? 'meter score failing' : 'meter score'), rate(group))),
  };
  /** @type {GroupColumn} */
  const label = { title, width: 260, shrinks: true, value: (group) => group.label, cell: groupLink };
  /** @type {GroupColumn} */
  const time = { title: kind === 'file' ? 'Time' : 'Last run', width: 204, live: true,
    value: (group) => found.latest(group), cell: (group) => timeOf(found.latest(group)) };
  const [failing, newErrors] = [counted('Failing', 'failing', 'failed'), counted('New errors', 'newError', 'failed')];
  if (kind === 'failureType') {
    return [label, failing, newErrors, time];
  }
  /** @type {GroupColumn[]} */
  const whereabouts = kind === 'file' ? [
    { title: 'Type', width: 100, value: (group) => groups[group.parent].label,
      hidden: !groups.some((group) => group.parent) },
    { title: 'Path', width: 280, value: (group) => group.source, hidden: true },
  ] : [];
  return [scored, label, ...whereabouts, failing, newErrors, counted('Fixed', 'fixed', 'passed'),
    counted('New', 'newTest', 'new'), time];
}
