// Two packages in one window: what the extension writes to the settings, and what it remembers.
// Then a project with the companion plugin, in the same VS Code. Neither starts out trusted.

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
  const fail = (name, price) =>
    assert.rejects(run('pytest', ['-q'], { cwd: join(bench.project, name), env: { ...bench.env, PRICE: price } }), { code: 1 });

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
    await bench.reveal(bench.find('.view-line span span', /^test_price$/), bench.find('.monaco-hover', 'assert 1 == 7'));
    await bench.command('pytest Report: Switch Report');
    await bench.pick('zoo/report/output.json');
    await bench.see(statusItem, '1 failing');
    await bench.command('pytest Report: Open HTML Report');
    await bench.webview('body:has(a[href="#screenshots"]):has-text("assert 2 == 7")');
  });

  test('keeps the choice, and its tabs follow, after a reload and after a restart', async () => {
    const details = (price) => bench.webview(`body:not(.markdown-body):not(:has(.markdown-body)):has-text("assert ${price} == 7")`);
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
    const pytest = (...flags) =>
      run('pytest', flags, { cwd: join(bench.project, 'zoo'), env: { ...bench.env, PRICE: 7 } }).catch((error) => error);
    const warning = `${statusItem}:has(.codicon-warning)`;
    await bench.command('View: Close All Editors');
    await pytest();
    await bench.see(`${statusItem}:has(.codicon-pass)`, '2 passing');
    // A cache that is written just after a report is taken for that run's.
    await eventually(async () => {
      await pytest('-o', 'addopts=', '--disable-plugin-autoload');
      await bench.find(warning, 'run since').waitFor({ timeout: 1000 });
    });
    await bench.webview('body:has(.bar.doubtful):has-text("run since")');
    await bench.write('shop/zoo/tests/test_stop.py', 'def test_stop():\n    raise KeyboardInterrupt\n');
    await pytest('-p', 'no:randomly', '--junitxml=report/junit.xml');
    await bench.see(warning, 'interrupted');
    await bench.webview('body:has(.bar.doubtful):has-text("interrupted")');
  });

  test('shows a failure during the run, then its diff and output, and reruns the fix once trusted', async () => {
    const [lens, terminal] = ['.codelens-decoration a', '.terminal-wrapper'];
    const marks = (icons) =>
      eventually(async () => {
        const images = await bench.page
          .locator('.glyph-margin-widgets > *')
          .evaluateAll((all) => all.map((mark) => mark.ownerDocument.defaultView.getComputedStyle(mark).backgroundImage));
        assert.deepEqual(new Set(images.flatMap((image) => image.match(/passed[\w-]*(?=\.svg)/) ?? [])), new Set(icons));
      });
    const project = join(bench.home, 'live');
    await cp(join(here, 'testdata/live'), project, { recursive: true });
    await Promise.all([bench.open(project), run(join(here, 'install-plugin'), [project, join(bench.home, 'bin/pytest-report-lsp')])]);
    const pytest = assert.rejects(run('.venv/bin/pytest', { cwd: project, env: bench.env }), { code: 1 });
    await bench.see(`${statusItem}:has(.codicon-sync)`, 'running 2/3 · 1 failing');
    await bench.find(statusItem, 'running').click();
    await bench.find(treeRow, /test_receipt(?!\.py)/).click();
    await bench.see('.squiggly-error');
    await bench.picture('running');
    await bench.write('go-on', '');
    await pytest;
    await marks(['passed']);

    await bench.command('pytest Report: Show Failure');
    await bench.see('.monaco-diff-editor .view-line', /total\s15/);
    await bench.see('.monaco-diff-editor .view-line', /total\s12/);
    await bench.webview('.markdown-body:has-text("printer warmed up")');
    await bench.picture('failure');
    await bench.command('View: Close All Editors');

    await bench.find(treeRow, /test_receipt(?!\.py)/).click();
    await bench.find(lens, 'Rerun').click();
    await bench.find('.notification-toast .monaco-button', 'Manage Trust').click();
    await bench.find('.workspace-trust-editor .monaco-button', /^Trust(?! )/).click();
    await bench.see('.workspace-trust-editor', 'You trust this folder');
    await bench.find('.monaco-modal-editor-block .codicon-close').click();

    // The cursor goes to the 4 by keys, as a double click beside a bracket selects all that it encloses.
    await bench.find('.view-line span span', /^4$/).click();
    for (const key of ['End', 'ArrowLeft', 'ArrowLeft', 'Backspace']) await bench.page.keyboard.press(key);
    await bench.page.keyboard.type('5');
    await bench.find(lens, 'Rerun').click();
    await bench.see(terminal, /1.passed.in/);
    await bench.seeNo('.squiggly-error');
    await bench.seeNo(statusItem, 'failing');
    await bench.picture('rerun');

    await bench.write('live/prices.py', 'MUG = 5\n');
    await bench.see(statusItem, 'code changed since');
    await marks(['passed-stale']);
    await bench.write('live/.vscode/settings.json', { 'pytestReport.passingMarks': false });
    await marks([]);
  });
});
