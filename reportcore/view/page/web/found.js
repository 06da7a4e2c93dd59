// The cases that a search keeps, counted by group. Go has decided which counters count each case.

import { cases, data, everything, groups, is, positionOf } from './data.js';

/** @typedef {import('./data.js').Case} Case */
/** @typedef {import('./data.js').Group} Group */

const COUNTERS = data.counters.length;
const wasInRun = is('total');

export class Found {
  #kept = new Uint8Array(cases.length);
  #counts = new Int32Array(groups.length * COUNTERS);
  #latest = new Int32Array(groups.length);
  #oldest = data.times.length;
  reruns = 0;

  /** @param {Case[]} kept */
  constructor(kept) {
    this.cases = kept;
    // Neighbours are mostly alike, so a stretch of them is added at once.
    let alike = 0;
    kept.forEach((test, i) => {
      this.#kept[test.index] = 1;
      this.reruns += test.reruns;
      alike++;
      const next = kept[i + 1];
      if (next?.flags !== test.flags || next.suite !== test.suite || next.time !== test.time ||
        next.failureType !== test.failureType || next.cause !== test.cause) {
        this.#add(test, alike);
        alike = 0;
      }
    });
  }

  /**
   * @param {Case} test
   * @param {number} times
   */
  #add(test, times) {
    const time = wasInRun(test) ? test.time : 0;
    this.#oldest = Math.min(this.#oldest, time || Infinity);
    [everything, test.suite, test.type, test.failureType, test.cause].forEach(({ index }, i) => {
      if (index === everything.index && i > 0) {
        return;
      }
      for (let flags = test.flags; flags; flags &= flags - 1) {
        this.#counts[index * COUNTERS + 31 - Math.clz32(flags & -flags)] += times;
      }
      this.#latest[index] = Math.max(this.#latest[index], time);
    });
  }

  /** @param {Case} test */
  has(test) {
    return this.#kept[test.index] === 1;
  }

  /**
   * @param {string} counter
   * @param {Group} group
   */
  count(counter, group = everything) {
    return this.#counts[group.index * COUNTERS + positionOf(counter)];
  }

  /**
   * An index into the times, which are in order.
   * @param {Group} group
   */
  latest(group = everything) {
    return this.#latest[group.index];
  }

  oldest() {
    return this.#oldest % data.times.length;
  }

  /** The pass rate. As everywhere else, it is never rounded to a 0 or 100 that is not true. */
  percent() {
    const rate = this.count('passing') / (this.count('decided') || 1);
    return Number.isInteger(rate) ? rate * 100 : Math.min(99, Math.max(1, Math.round(rate * 100)));
  }

  files() {
    const decided = groups.filter((group) => group.kind === 'file' && this.count('decided', group));
    return { decided: decided.length, passing: decided.filter((group) => !this.count('failing', group)).length };
  }
}
