// The run at a glance.

import { data, nounFor, topSources } from './data.js';
import { digits, h, sized, svg } from './dom.js';
import { statusButton } from './filters.js';
import { amount, pill, score, timeOf } from './widgets.js';

/** @typedef {import('./found.js').Found} Found */
/** @typedef {import('./data.js').Source} Source */

const SEGMENTS = ['passed', 'xpassed', 'xfailed', 'skipped', 'error', 'failed'];
const CHIPS = ['passed', 'failed', 'error', 'skipped', 'xpassed', 'xfailed', 'carried', 'leftOut', 'outdated'];
const SMALLEST_SEGMENT = 0.025;
const MOST_CHARTS = 4;

// Only this outcome is drawn green.
const isPassed = data.outcome === 'passed';
const OUTCOME_TONES = { failed: 'failed', unfinished: 'warning', partial: 'warning', passed: 'passed' };

/** @param {Found} found */
function ring(found) {
  const hasRate = !data.onlyFailures && !data.interrupted && data.runNotes.length === 0;
  const [passing, decided] = [found.count('passing'), hasRate ? found.count('decided') : 0];
  const rate = decided && passing / decided;
  const percent = decided && found.percent();
  const tone = !decided ? 'skipped' : rate === 1 && isPassed ? 'passed' : rate >= 0.9 ? 'warning' : 'failed';
  const circle = { cx: 50, cy: 50, r: 45, pathLength: 100 };
  const label = decided ? `${percent}% pass rate` : 'No pass rate';
  return h('div', { class: `ring ${tone}`, role: 'img', 'aria-label': label },
    svg('svg', { viewBox: '0 0 100 100' }, svg('circle', circle),
      percent > 0 && svg('circle', { ...circle, class: 'arc', 'stroke-dasharray': `${percent} 100` })),
    h('b', '', decided ? `${percent}%` : '–'), h('small', '', 'pass rate'));
}

/** @param {Found} found */
function distribution(found) {
  return h('div', 'distribution', SEGMENTS.map((status) => {
    const n = found.count(status);
    const tone = status === 'passed' && !found.count('failing') && !isPassed ? 'warning' : status;
    return n > 0 && sized(h('i', { class: tone, title: amount(status, n) }),
      100 * Math.max(SMALLEST_SEGMENT, n / found.count('total')));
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
 * @param {import('./data.js').Series} series
 * @param {string} scope
 */
function chart({ runs: builds }, scope) {
  const most = Math.max(...builds.map((build) => build.failing));
  const bars = builds.map(({ failing, partial, title }) => sized(
    h('span', { class: `${failing ? 'failed' : partial ? 'skipped' : 'passed'}${partial ? ' partial' : ''}`, title },
      builds.length <= 16 && h('small', '', failing), h('i', '')), failing / (most || 1)));
  const counts = builds.map((build) => build.failing + (build.partial ? ' in a partial run' : ''));
  return h('figure', 'chart',
    h('figcaption', '', h('span', '', 'Failures per build'),
      h('span', '', scope || (builds.length > 16 && `at most ${digits(most)}`))),
    h('div', { class: 'bars', role: 'img', 'aria-label': `Oldest first: ${counts.join(', ')}` }, bars),
    builds[0].build && h('p', 'axis', h('span', '', builds[0].build), h('span', '', builds.at(-1)?.build)),
    builds.some((build) => build.partial) && h('p', 'key', 'Striped: only some of the tests ran'));
}

/**
 * One chart for each series, which the shards of a build share.
 * @param {Source[]} sources
 * @param {boolean} narrowed the rest of the page is about fewer tests
 */
function chartsOf(sources, narrowed) {
  const bySeries = [...new Map(sources.map((source) => [data.series[source.series], source]))];
  const charted = bySeries.filter(([series]) => series.runs.length > 1);
  const charts = charted.slice(0, MOST_CHARTS).map(([series, source]) => {
    const name = series.runs[0].build ? series.name && `all of ${series.name}` : sources.length > 1 && source.label;
    return chart(series, name || (narrowed ? 'all tests' : ''));
  });
  const more = charted.length - charts.length;
  return more > 0 ? [...charts, h('p', 'key', `Choose a report to see the other ${more}.`)] : charts;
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
      ? [counted('New errors', 'newError', 'failed'), counted('Fixed', 'fixed', 'passed'),
        counted('New tests', 'newTest', 'new')]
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
  const charts = chartsOf(source ? [source] : topSources, searching || Boolean(data.partial));
  const failing = found.count('failing');
  const facts = [failing > 0 && `of ${amount('total', found.count('total'))}`, !searching && (source ?? data).duration];
  return h('section', { class: 'panel summary', 'aria-label': 'Summary' },
    h('div', 'glance', ring(found),
      h('div', 'counts',
        h('p', 'hero', h('b', '', failing ? amount('failing', failing) : amount('total', found.count('total'))), ' ',
          h('span', '', facts.filter(Boolean).join(' · '))),
        h('p', 'outcome', searching || source ? 'Outcome of all tests ' : 'Outcome ',
          pill(OUTCOME_TONES[data.outcome], data.outcome), data.caveats),
        distribution(found), chips(found)),
      charts.length > 0 && h('div', 'charts', charts)),
    figures(found));
}
