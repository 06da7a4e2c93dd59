// The settings of `setup vscode`, without our extension.

import assert from 'node:assert/strict';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, extensionFolder, here, run, Workbench } from './workbench.mjs';

async function installBareClient(bench) {
  const source = join(here, 'generic-client');
  const target = join(bench.extensions, 'test.generic-client-0.0.0');
  const modules = join(extensionFolder, 'node_modules');
  await cp(source, target, { recursive: true });
  const flags = ['--bundle', '--platform=node', '--external:vscode', `--outfile=${target}/extension.js`];
  await run(join(modules, '.bin/esbuild'), [join(source, 'extension.mjs'), ...flags], { env: { NODE_PATH: modules } });
}

test('a generic client gets diagnostics, lenses and commands', async (t) => {
  const bench = await Workbench.create();
  t.after(() => bench.stop());
  await installBareClient(bench);
  const { stdout } = await run('pytest-report-lsp', ['setup', 'vscode'], { env: bench.env });
  await bench.start(JSON.parse(stdout));

  await bench.pytest(1);
  await bench.command('Problems: Focus on Problems View');
  await bench.find('.markers-panel .monaco-list-row', 'test_price: assert 1 == 7').click();
  await bench.find('.codelens-decoration a', 'Copy error').click();
  await eventually(async () => assert.match(await bench.read('clipboard'), /assert 1 == 7/));
  await bench.find('.codelens-decoration a', 'Open report').click();
  await bench.see('.notification-toast', 'pytest_html_report.html');

  await bench.pytest(7);
  await bench.seeNo('.markers-panel .monaco-list-row', 'assert 1 == 7');
  await bench.seeNo('.codelens-decoration a', 'Copy error');
});
