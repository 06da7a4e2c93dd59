// Two packages in one window: what the extension writes to the settings, and what it remembers.
// The workspace is not trusted.

import assert from 'node:assert/strict';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { eventually, here, run, Workbench } from './workbench.mjs';

const treeRow = '.customview-tree .monaco-list-row';
const statusItem = '.statusbar-item';
const folderSettings = 'shop/.vscode/settings.json';

describe('the VS Code extension with two packages', () => {
  let bench;
  const roots = async (file) => JSON.parse(await bench.read(file))['pytestReport.testRoots'];
  const pytest = (name, price, ...flags) =>
    run('pytest', flags, { cwd: join(bench.project, name), env: { ...bench.env, PRICE: price } });
  const fail = (name, price) => assert.rejects(pytest(name, price, '-q'), { code: 1 });

  before(async () => {
    bench = await Workbench.create();
    await cp(join(here, 'testdata/project'), join(bench.project, 'zoo'), { recursive: true });
    await cp(join(here, 'testdata/project'), join(bench.project, 'app'), { recursive: true });
    await cp(join(here, 'testdata/cppunit'), join(bench.home, 'nightly'), { recursive: true });
    await Promise.all([bench.installExtension(), fail('app', 1), fail('zoo', 2)]);
    await bench.write(folderSettings, { 'pytestReport.testRoots': '${workspaceFolder}/../nightly' });
    await bench.start({ 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' });
    await bench.find('.activitybar [aria-label^="pytest Report"]').click();
    await bench.see(statusItem, '2 failing');
  });
  afterEach(({ name }) => bench.picture(name));
  after(() => bench?.stop());

  test('explores and removes a root that the project names in a plain string', async () => {
    await bench.see(treeRow, /nightly.*not explored/);
    await bench.rowAction('nightly', 'Explore');
    await bench.see(treeRow, /nightly.*1\/2/);
    await bench.rowAction('nightly', 'Remove Root Folder');
    await eventually(async () => assert.equal(await roots(folderSettings), undefined));
    await bench.seeNo(treeRow, 'nightly');
  });

  test('opens the HTML report of the chosen package, not of the test last visited', async () => {
    await bench.find(treeRow, /test_price(?!\.py)/).click();
    const name = bench.find('.view-line span span', /^test_price$/);
    await bench.reveal(name, bench.find('.monaco-hover', 'assert 1 == 7'));
    await bench.command('pytest Report: Switch Report');
    await bench.pick('zoo/report/output.json');
    await bench.see(statusItem, '1 failing');
    await bench.command('pytest Report: Open HTML Report');
    await bench.webview('body:has(a[href="#screenshots"]):has-text("assert 2 == 7")');
  });

  test('keeps the choice, and its tabs follow, after a reload and after a restart', async () => {
    const details = (price) =>
      bench.webview(`body:not(.markdown-body):not(:has(.markdown-body)):has-text("assert ${price} == 7")`);
    const summary = (price) => bench.webview(`.markdown-body:has-text("assert ${price} == 7")`);
    await bench.command('View: Close All Editors');
    await bench.command('pytest Report: Show Summary');
    await summary(2);
    await bench.command('View: New Editor Group to the Right');
    await bench.command('pytest Report: Open Detailed Report');
    await details(2);

    await Promise.all([bench.page.waitForEvent('load'), bench.command('Developer: Reload Window')]);
    await bench.see('.pane-header', 'zoo/report/output.json');
    await fail('zoo', 3);
    await Promise.all([details(3), summary(3)]);

    await bench.command('pytest Report: Restart Server');
    await fail('zoo', 4);
    await Promise.all([details(4), summary(4)]);
    await bench.see(statusItem, '1 failing');
  });

  test('warns of a run that wrote no report, and of an interrupted one', async () => {
    const zoo = (...flags) => pytest('zoo', 7, ...flags).catch((error) => error);
    const warning = `${statusItem}:has(.codicon-warning)`;
    await bench.command('View: Close All Editors');
    await zoo();
    await bench.see(`${statusItem}:has(.codicon-pass)`, '2 passing');
    // A cache that is written just after a report is taken for that run's.
    await eventually(async () => {
      await zoo('-o', 'addopts=', '--disable-plugin-autoload');
      await bench.find(`${statusItem}:has(.codicon-history)`, 'run since').waitFor({ timeout: 1000 });
    });
    await bench.webview('body:has(.bar.doubtful):has-text("run since")');
    await bench.write('shop/zoo/tests/test_stop.py', 'def test_stop():\n    raise KeyboardInterrupt\n');
    await zoo('-p', 'no:randomly', '--junitxml=report/junit.xml');
    await bench.see(warning, 'interrupted');
    await bench.webview('body:has(.bar.doubtful):has-text("interrupted")');
  });
});
