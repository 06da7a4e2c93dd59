// A test's history: a line for each series, and a cell for each build.

import { data } from './data.js';
import { h } from './dom.js';
import { OUTCOMES } from './widgets.js';

/** @typedef {import('./data.js').Run} Run */

// A longer history gets narrow cells with no numbers.
const MOST_WIDE_CELLS = 25;

/**
 * @param {Run[]} columns
 * @param {Map<number, string>} outcomes by a run's order
 */
function cells(columns, outcomes) {
  const dense = columns.length > MOST_WIDE_CELLS;
  const numbered = !dense && new Set(columns.map((run) => run.number).filter(Boolean)).size === columns.length;
  const words = columns.map((run) => outcomes.get(run.order) ?? OUTCOMES['.']);
  const style = dense ? 'grid dense' : numbered ? 'grid numbered' : 'grid';
  return h('span', { class: style, role: 'img', 'aria-label': words.join(', ') },
    columns.map((run, i) => h('i', { class: words[i], title: `${run.name}: ${words[i]}` }, numbered && run.number)));
}

/** @param {import('./data.js').Case} test */
export function historyGrid(test) {
  const lines = test.history.split('\n').filter(Boolean).map((line) => {
    const [index, letters, streak] = line.split('\t');
    const { name, runs } = data.series[Number(index)];
    return { name, runs, streak, outcomes: new Map(runs.map((run, i) => [run.order, OUTCOMES[letters[i]]])) };
  });
  // A build has the same column in every line, even if it lacked an environment.
  const built = lines.flatMap(({ runs }) => runs).filter((run) => run.build);
  const builds = [...new Map(built.map((run) => [run.order, run])).values()].sort((a, b) => a.order - b.order);
  return lines.length > 0 && h('div', 'series', lines.flatMap(({ name, runs, streak, outcomes }) => [
    h('b', '', name), h('span', '', cells(runs[0].build ? builds : runs, outcomes), streak),
  ]));
}
