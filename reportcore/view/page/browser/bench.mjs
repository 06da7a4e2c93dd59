// Times the page with 100,000 cases, and prints medians.
//
//   node reportcore/view/page/browser/bench.mjs

import assert from 'node:assert/strict';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { repository, run, startHarness } from './harness.mjs';

const RUNS = 5;
const QUERIES = ['e', 'test_1', 'assert', 'failed status test', 'no-such-word'];

const harness = await startHarness();
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

async function workload(name, ...flags) {
  const folder = join(harness.scratch, name);
  await run('go', ['run', join(import.meta.dirname, 'workload.go'), ...flags, folder], { cwd: repository });
  return folder;
}

// The page holds a repeated line once, so this is harder than the workload, whose messages are much alike.
function distinctFailures() {
  const cases = Array.from({ length: 100_000 }, (_, i) => `<testcase classname="tests.test_${Math.floor(i / 50)}" name="test_${i}" time="0.${i}">
<failure message="assert ${i} == 200">client = &lt;Client object at 0x7f${(i * 7919).toString(16)}&gt;

    def test_${i}(client):
        response = client.get("/orders/${i}")
&gt;       assert response.status == 200
E       assert ${i} == 200

tests/test_${Math.floor(i / 50)}.py:${i % 50 * 5 + 3}: AssertionError</failure></testcase>`);
  return harness.project('distinct', { 'junit.xml': `<testsuite name="pytest">${cases.join('')}</testsuite>` });
}

/** Runs in the page. Each time ends when the next frame has been drawn. */
async function timeSearch(query) {
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  const start = query && await drawn();
  if (query) {
    document.getElementById('search').value = query;
    document.getElementById('search').dispatchEvent(new Event('input'));
  }
  return await drawn() - Number(start);
}

/** The load, then each search: by the clock, and in the page's own CPU time, which a busy machine disturbs less. */
async function sample(path) {
  const page = await harness.browser.newPage();
  const tools = await page.context().newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.goto(pathToFileURL(path).href);
  const steps = [];
  let used = 0;
  for (const query of ['', ...QUERIES]) {
    const clock = await page.evaluate(timeSearch, query);
    const { metrics } = await tools.send('Performance.getMetrics');
    const cpu = 1000 * metrics.find(({ name }) => name === 'TaskDuration').value - used;
    used += cpu;
    steps.push({ clock, cpu, text: await page.evaluate(() => document.querySelector('.hero, .notice h2').textContent) });
  }
  await page.close();
  assert.match(steps[0].text, /100,000 tests/);
  assert.equal(steps.at(-1).text, 'No test matches');
  return steps;
}

try {
  const rows = {};
  for (const [name, make] of Object.entries({
    '1% failing': () => workload('few'),
    'all failing': () => workload('all', '-all-fail'),
    'all failing, each in its own way': distinctFailures,
  })) {
    const folder = await make();
    const start = performance.now();
    const path = await harness.export(folder, 'page.html');
    const exported = performance.now() - start;
    await rm(folder, { recursive: true });
    const samples = [];
    while (samples.length < RUNS) {
      samples.push(await sample(path));
    }
    const [clock, cpu] = ['clock', 'cpu'].map((kind) => samples[0].map((_, i) => median(samples.map((steps) => steps[i][kind]))));
    rows[name] = {
      'export ms': Math.round(exported), MB: Math.round((await stat(path)).size / 1e6),
      'usable ms (CPU)': `${clock[0]} (${cpu[0]})`, 'slowest search ms (CPU)': `${Math.max(...clock.slice(1))} (${Math.max(...cpu.slice(1))})`,
    };
  }
  console.table(rows);
} finally {
  await harness.close();
}
