// The cases that a search keeps, counted by group. Go has decided which counters count each case.

import { cases, data, everything, groups, is, positionOf } from './data.js';

/** @typedef {import('./data.js').Case} Case */
/** @typedef {import('./data.js').Group} Group */

export class Found {
  #kept = new Uint8Array(cases.length);
  #counts = new Int32Array(groups.length * data.counters.length);
  #latest = new Int32Array(groups.length);
  #oldest = data.times.length;

  /** @param {Case[]} kept */
  constructor(kept) {
    this.cases = kept;
    const inRun = is('total');
    for (const test of kept) {
      this.#kept[test.index] = 1;
      const time = inRun(test) ? test.time : 0;
      if (time && time < this.#oldest) {
        this.#oldest = time;
      }
      this.#add(everything, test.flags, time);
      for (const group of [test.suite, test.type, test.failureType, test.cause]) {
        if (group !== everything) {
          this.#add(group, test.flags, time);
        }
      }
    }
  }

  /**
   * @param {Group} group
   * @param {number} flags
   * @param {number} time
   */
  #add({ index }, flags, time) {
    const start = index * data.counters.length;
    for (; flags; flags &= flags - 1) {
      this.#counts[start + 31 - Math.clz32(flags & -flags)]++;
    }
    this.#latest[index] = Math.max(this.#latest[index], time);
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
    return this.#counts[group.index * data.counters.length + positionOf(counter)];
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
