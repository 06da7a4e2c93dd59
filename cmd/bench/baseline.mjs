// The stated speed baseline: what a viewer on Node.js does for one load. It parses
// the report and every archive, keeps the newest builds, and tallies each test.
// It locates nothing and draws nothing.
// usage: node baseline.mjs REPORT_DIR...
import { readFileSync, readdirSync } from 'node:fs';

const WINDOW = 50;

/**
 * @param {string} dir
 * @returns {number} how many tests it tallied
 */
function load(dir) {
  const files = [...readdirSync(`${dir}/archive`).map((f) => `${dir}/archive/${f}`), `${dir}/output.json`];

  const builds = files.map((file) => {
    const report = JSON.parse(readFileSync(file, 'utf8'));
    const results = Object.values(report.content.suites).flatMap((suite) =>
      Object.values(suite.tests).map((test) => [`${suite.suite_name}::${test.test_name}`, test.status]));
    return { start: report.start_time, results };
  });

  const failures = new Map();
  for (const { results } of builds.sort((a, b) => a.start - b.start).slice(-WINDOW)) {
    for (const [id, status] of results) failures.set(id, (failures.get(id) ?? 0) + Number(status === 'FAIL'));
  }
  return failures.size;
}

const began = performance.now();
const tests = process.argv.slice(2).reduce((sum, dir) => sum + load(dir), 0);
const ms = performance.now() - began;
// resourceUsage().maxRSS would include the peak of the process that started this one.
const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
console.log(JSON.stringify({ ms, peakKiB, tests }));
