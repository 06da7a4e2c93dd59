// How the Testing view copes with 10,000 tests, run by real pytest. After `source .ci/tools`: node vscode-bench.mjs
// It prints each step's time, and the CPU time of our server, of VS Code's extension host and of the browser's pages.

import { readdir, readFile } from 'node:fs/promises';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { briefly, here, run, Workbench } from './workbench.mjs';

const [files, testsInFile] = [200, 50];
const row = '.test-explorer .monaco-list-row';
const programs = { server: 'pytest-report-lsp\0--stdio', extensions: '--type=extensionHost', page: '--type=renderer' };
const bench = await Workbench.create(join(here, 'testdata/live'));

/** The CPU seconds of the programs that this process has started. */
async function cpuTimes() {
  const processes = new Map();
  for (const id of (await readdir('/proc')).filter(Number)) {
    const read = (name) => readFile(`/proc/${id}/${name}`, 'utf8').catch(() => '');
    const fields = (await read('stat')).split(') ').at(-1).split(' ');
    const seconds = (Number(fields[11]) + Number(fields[12])) / 100;
    processes.set(id, { parent: fields[1], seconds, command: await read('cmdline') });
  }
  const isOurs = (id) => id === String(process.pid) || (processes.has(id) && isOurs(processes.get(id).parent));
  const total = (mark) =>
    [...processes].reduce((sum, [id, p]) => sum + (p.command.includes(mark) && isOurs(id) ? p.seconds : 0), 0);
  return Object.values(programs).map(total);
}

async function measure(name, work) {
  const [before, start] = [await cpuTimes(), performance.now()];
  await work();
  const [seconds, after] = [(performance.now() - start) / 1000, await cpuTimes()];
  const cpu = Object.keys(programs).map((program, i) => `${program} ${(after[i] - before[i]).toFixed(2)} s`);
  console.log(`${name}: ${seconds.toFixed(1)} s; CPU: ${cpu.join(', ')}; load ${loadavg()[0].toFixed(1)}`);
  await bench.picture(name);
}

const statusItem = '.statusbar-item';
const atRest = () => bench.seeNo('.sidebar .codicon-testing-cancel-icon');
const titleButton = (label) => bench.find(`.sidebar .title-actions [aria-label^="${label}"]`);
const source = (file) =>
  Array.from({ length: testsInFile }, (_, i) => `def test_${file}_${i}():\n    assert ${file + i} > 0\n`).join('\n\n');

/** Breaks the first tests, so that each run can be told from the last. */
function breakTests(count) {
  return bench.write('shop/tests/test_f0.py', source(0).replace(/(\d+) > 0/g, `$1 >= ${count}`));
}

async function pytest(failing) {
  await breakTests(failing);
  await run('.venv/bin/pytest', ['-qq'], { cwd: bench.project, env: bench.env }).catch((error) => error);
}

try {
  await bench.write('shop/tests/test_receipt.py', '');
  for (let file = 0; file < files; file++) await bench.write(`shop/tests/test_f${file}.py`, source(file));
  await Promise.all([bench.installExtension(), bench.installPlugin().then(() => pytest(1))]);
  await bench.write('shop/.vscode/settings.json', { 'pytestReport.testing': false });
  await bench.start({});
  await bench.see(statusItem, '1 failing');
  await measure('a run with the view off', () => pytest(2));
  await bench.see(`${statusItem}:has(.codicon-error)`, '2 failing');

  await measure('filling the view', async () => {
    await bench.write('shop/.vscode/settings.json', {});
    await bench.find('.activitybar [aria-label^="Testing"]').click();
    await bench.see('.result-summary-container', '9998/10000');
    await atRest();
  });
  const first = bench.find(row, 'test_0_0');
  await bench.find(statusItem, '2 failing').click();
  await first.click();
  await measure('a run with the view on', () => pytest(3));
  await measure('from its end to the view', async () => {
    await bench.see(`${statusItem}:has(.codicon-error)`, '3 failing');
    await atRest();
  });

  await breakTests(0);
  await measure('a rerun of one test', async () => {
    await bench.reveal(first, first.getByLabel('Run Test', { exact: true }), (button) => button.click(briefly));
    await bench.see(`${row}:has(.codicon-testing-passed-icon)`, 'test_0_0');
    await atRest();
  });
  await titleButton('Start Continuous Run').click();
  await bench.see('.terminal-wrapper', /Waiting.for.a.save/);
  await measure('a save in continuous run', async () => {
    await breakTests(1);
    await bench.see(`${row}:has(.codicon-testing-failed-icon)`, 'test_0_0');
    await atRest();
  });
  await titleButton('Stop Continuous Run').click();
  await bench.seeNo(`${statusItem}[id*="runningTasks"]`);

  await measure('a save that outdates all', async () => {
    await bench.write('shop/pytest.ini', '[pytest]\n# changed\n');
    await bench.see(`${row}[aria-level="1"]`, 'outdated');
  });
  await titleButton('Run Tests').click();
  await bench.see(statusItem, /running \d/);
  await measure('stopping a run of all', async () => {
    await titleButton('Cancel Test Run').click();
    await bench.see(statusItem, 'interrupted');
    await atRest();
  });
} finally {
  await bench.stop();
}
