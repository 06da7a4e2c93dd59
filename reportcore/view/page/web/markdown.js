// Go wrote every piece of Markdown. This fills in the slots, and leaves out what the search does not keep.

import { withoutColours } from './colours.js';
import { cases, data, groups, messageOf } from './data.js';

/**
 * @param {string} piece
 * @param {(slot: string) => string | number} valueOf
 */
function fillSlots(piece, valueOf) {
  return piece.split('\0').map((part, i) => (i % 2 ? valueOf(part) : part)).join('');
}

/**
 * @param {import('./data.js').Case} test
 * @param {string} piece
 */
export function caseMarkdown(test, piece = test.markdown) {
  /** @type {Record<string, string>} */
  const values = { name: test.name, source: test.source, duration: test.duration };
  return fillSlots(piece, (slot) => (slot === 'message' ? withoutColours(messageOf(test)) : values[slot]));
}

/**
 * @param {import('./found.js').Found} found
 * @param {import('./data.js').Source | undefined} source
 * @param {string[]} filters what narrows the page, in the reader's own words
 */
export function reportMarkdown(found, source, filters) {
  const files = found.files();
  // A code span needs a longer fence than any run of backticks in it.
  const text = filters.join(' ');
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  /** @type {Record<string, string | number>} */
  const overall = {
    files: files.decided,
    filesPassing: files.passing,
    rate: `${found.percent()}%`,
    oldest: found.oldest() === found.latest() ? '' : data.times[found.oldest()].markdown,
    uncompared: Number(found.count('total') > 0 && !found.count('compared')),
    unfiltered: text ? 0 : 1,
    filters: text && `${fence} ${text} ${fence}`,
  };
  return data.outline.map((block) => {
    const group = groups[block.group];
    /** @param {string} slot */
    const valueOf = (slot) => overall[slot] ??
      (slot === 'latest' ? data.times[found.latest(group)].markdown : found.count(slot, group));
    const about = block.source === undefined ? undefined : data.sources[block.source];
    if ((block.when && !valueOf(block.when)) || (about && (source ? about !== source : about.root !== undefined))) {
      return '';
    }
    const listed = block.all ? cases : (block.slowest ? data.slowest : block.cases ?? []).map((index) => cases[index]);
    const kept = listed.filter((test) => found.has(test)).slice(0, block.slowest);
    return fillSlots(block.text, valueOf) +
      kept.map((test) => (block.full ? `\n${caseMarkdown(test)}` : caseMarkdown(test, test.markdownRow))).join('');
  }).join('');
}
