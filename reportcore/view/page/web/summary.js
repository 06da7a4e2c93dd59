// The run at a glance.

import { data, nounFor, topSources } from './data.js';
import { digits, h, sized, svg } from './dom.js';
import { statusButton } from './filters.js';
import { amount, score, timeOf } from './widgets.js';

/** @typedef {import('./found.js').Found} Found */
/** @typedef {import('./data.js').Source} Source */

const SEGMENTS = ['passed', 'xpassed', 'xfailed', 'skipped', 'error', 'failed'];
const CHIPS = ['passed', 'failed', 'error', 'skipped', 'xpassed', 'xfailed', 'carried'];
const SMALLEST_SEGMENT = 0.025;
const MOST_CHARTS = 3;

/**
 * Whether the passes are not the whole story.
 * @param {Found} found
 */
function inDoubt(found) {
  return found.count('carried') > 0 || data.notice?.state === 'results';
}

/** @param {Found} found */
function ring(found) {
  const [passing, decided] = [found.count('passing'), data.onlyFailures || data.interrupted ? 0 : found.count('decided')];
  const rate = decided && passing / decided;
  const percent = decided && found.percent();
  const tone = !decided ? 'skipped' : rate === 1 && !inDoubt(found) ? 'passed' : rate >= 0.9 ? 'warning' : 'failed';
  const circle = { cx: 50, cy: 50, r: 45, pathLength: 100 };
  return h('div', { class: `ring ${tone}`, role: 'img', 'aria-label': decided ? `${percent}% pass rate` : 'No pass rate' },
    svg('svg', { viewBox: '0 0 100 100' }, svg('circle', circle),
      percent > 0 && svg('circle', { ...circle, class: 'arc', 'stroke-dasharray': `${percent} 100` })),
    h('b', '', decided ? `${percent}%` : '–'), h('small', '', 'pass rate'));
}

/** @param {Found} found */
function distribution(found) {
  return h('div', 'distribution', SEGMENTS.map((status) => {
    const n = found.count(status);
    const tone = status === 'passed' && !found.count('failing') && inDoubt(found) ? 'warning' : status;
    return n > 0 && sized(h('i', { class: tone, title: amount(status, n) }), 100 * Math.max(SMALLEST_SEGMENT, n / found.count('total')));
  }));
}

/** @param {Found} found */
function chips(found) {
  /** @type {[string, number][]} */
  const counts = CHIPS.map((status) => [status, found.count(status)]);
  counts.push(['retried', found.reruns]);
  return h('ul', 'chips', counts.map(([status, n], i) => {
    const words = [h('b', '', digits(n)), ` ${nounFor(status, n)}`];
    return (n > 0 || i < 2) && h('li', `pill ${n ? status : 'skipped'}`, n ? statusButton(status, ...words) : words);
  }));
}

/**
 * @param {Source} source
 * @param {string} scope
 */
function chart({ builds }, scope) {
  const most = Math.max(...builds.map((build) => build.failing));
  const bars = builds.map(({ failing, partial, title }) => sized(
    h('span', { class: `${failing ? 'failed' : partial ? 'skipped' : 'passed'}${partial ? ' partial' : ''}`, title }, builds.length <= 16 && h('small', '', failing), h('i', '')), failing / (most || 1)));
  return h('figure', 'chart',
    h('figcaption', '', h('span', '', 'Failures per build'), h('span', '', scope || (builds.length > 16 && `at most ${digits(most)}`))),
    h('div', { class: 'bars', role: 'img', 'aria-label': `Oldest first: ${builds.map((build) => build.failing + (build.partial ? ' in a partial run' : '')).join(', ')}` }, bars),
    builds.some((build) => build.partial) && h('p', 'key', 'Striped: only some of the tests ran'));
}

/** @param {Found} found */
function figures(found) {
  const files = found.files();
  /** @type {(name: string, value: import('./dom.js').Child, tone?: string) => HTMLElement} */
  const figure = (name, value, tone = '') => h('div', '', h('dt', '', name), h('dd', tone, value));
  /** @type {(name: string, counter: string, tone: string) => HTMLElement} */
  const counted = (name, counter, tone) => (found.count(counter)
    ? figure(name, statusButton(counter, digits(found.count(counter))), `toned ${tone}`) : figure(name, '0', 'nil'));
  return h('dl', 'figures',
    !data.onlyFailures && [
      figure('Score', score(found)),
      figure('Files passing', `${digits(files.passing)}/${digits(files.decided)}`),
    ],
    found.count('compared') > 0
      ? [counted('New errors', 'newError', 'failed'), counted('Fixed', 'fixed', 'passed'), counted('New tests', 'newTest', 'new')]
      : found.count('total') > 0 && figure('Changes', data.noChanges, 'nil unknown'),
    found.oldest() !== found.latest() && figure('Oldest run', timeOf(found.oldest()), 'date'),
    found.latest() > 0 && figure('Latest run', timeOf(found.latest()), 'date'));
}

/**
 * @param {Found} found
 * @param {Source | undefined} source the report that the page is narrowed to
 * @param {boolean} searching
 */
export function summary(found, source, searching) {
  const sources = source ? [source] : topSources;
  const charts = sources.filter(({ builds }) => builds.length > 1).slice(0, MOST_CHARTS)
    .map((charted) => chart(charted, sources.length > 1 ? charted.label : searching || data.partial ? 'whole report' : ''));
  const failing = found.count('failing');
  const facts = [failing > 0 && `of ${amount('total', found.count('total'))}`, !searching && (source ?? data).duration];
  return h('section', { class: 'panel summary', 'aria-label': 'Summary' },
    h('div', 'glance', ring(found),
      h('div', 'counts',
        h('p', 'hero', h('b', '', failing ? amount('failing', failing) : amount('total', found.count('total'))), ' ', h('span', '', facts.filter(Boolean).join(' · '))),
        distribution(found), chips(found)),
      charts.length > 0 && h('div', 'charts', charts)),
    figures(found));
}
