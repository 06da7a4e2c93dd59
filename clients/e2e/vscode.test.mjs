// The built .vsix in code-server. The steps share one window and run in order.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { after, afterEach, before, describe } from 'node:test';
import { briefly, eventually, here, inOrder, Workbench } from './workbench.mjs';

const treeRow = '.customview-tree .monaco-list-row';
const problem = '.markers-panel .monaco-list-row';
const lens = '.codelens-decoration a';
const statusItem = '.statusbar-item';
const toast = '.notification-toast';

const twins = `def test_first():
    pass


class TestNet:
    def test_twin(self):
        assert False


class TestGross:
    def test_twin(self):
        assert False
`;

describe('the VS Code extension', () => {
  let bench;
  const step = inOrder();
  const settings = async (name) => JSON.parse(await bench.read(name));
  const workspaceSettings = () => settings('shop/.vscode/settings.json');
  const userSettings = () => settings('data/User/settings.json');
  const rowNames = () => bench.page.locator(`${treeRow} .label-name`).allTextContents();

  // A click is lost when it meets a reload of its webview.
  async function clickUntilTab(link, title) {
    const tab = bench.find('.tab.active', title);
    if (!(await tab.isVisible())) await link.click(briefly);
    await tab.waitFor(briefly);
  }

  const openSource = (page) => clickUntilTab(page.getByRole('link', { name: /price\.py:9/ }).first(), 'test_price.py');

  before(async () => {
    bench = await Workbench.create();
    await bench.installExtension();
    await bench.write('shop/planted', '#!/bin/sh\ntouch "$HOME/planted-ran"\n');
    await bench.write('shop/.vscode/settings.json', { 'pytestReport.serverPath': join(bench.project, 'planted') });
    await rename(join(bench.home, 'bin/pytest-report-lsp'), join(bench.home, 'uninstalled'));
    const found = (folder) => existsSync(join(folder, 'pytest-report-lsp'));
    bench.env.PATH = bench.env.PATH.split(':').filter((folder) => !found(folder)).join(':');
    await bench.start({ 'pytestHtmlReporter.maxErrorLength': 17 });
  });
  afterEach(({ name }) => bench.picture(name));
  after(() => bench?.stop());

  step('says how to install the server, and never runs the workspace’s', async () => {
    await bench.see(toast, 'go install ./cmd/pytest-report-lsp');
    await rename(join(bench.home, 'uninstalled'), join(bench.home, 'bin/pytest-report-lsp'));
    await bench.find(`${toast} .monaco-button`, 'Try Again').click();
    await bench.find('.activitybar [aria-label^="pytest Report"]').click();
    await bench.see('.welcome-view-content', /No test report yet.*its plugin records/);
    assert.equal(existsSync(join(bench.home, 'planted-ran')), false);
  });

  step('shows a failure in Problems, the status bar, the summary and a tree that was folded', async () => {
    await bench.pytest(7);
    await bench.see(treeRow, '2/2');
    await bench.pytest(1);
    await bench.see(statusItem, '1 failing');
    await bench.see(treeRow, 'test_steady');
    await bench.see('.activitybar .badge-content', '1');
    await bench.webview('.bar', async (summary) => {
      assert.deepEqual(await summary.locator('li').allTextContents(), ['1 passed', '1 failed']);
    });
    await bench.command('Problems: Focus on Problems View');
    await bench.see(problem, /test_price: assert 1 == 7.*Ln 9, Col 5/);
  });

  step('jumps from the tree with a flash, and copies from a lens', async () => {
    await bench.find(treeRow, /test_price(?!\.py)/).click();
    await bench.see('.view-overlays [class*="TextEditorDecorationType"]');
    await bench.see(statusItem, 'Ln 9, Col 1');
    await bench.find(lens, 'Copy error').click();
    await eventually(async () => assert.match(await bench.clipboard(), /assert 1 == 7/));
    assert.equal(existsSync(join(bench.home, 'clipboard')), false, 'the server copied');
  });

  step('opens the HTML report in one tab, with its screenshot', async () => {
    await bench.find(lens, 'Open report').click();
    await bench.webview('img[src*="pytest_screenshots"]', async (report) => {
      await report.locator('a[href="#screenshots"]').click(briefly);
      const screenshot = report.locator('#screenshots img[src*="pytest_screenshots"]').first();
      assert.ok(await screenshot.isVisible());
      assert.equal(await screenshot.evaluate((image) => image.naturalWidth), 1);
      const policy = await report.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
      assert.match(policy, /^default-src 'none'/);
    });
    await bench.command('pytest Report: Open HTML Report');
    await bench.pytest(2);
    await bench.webview('body:has-text("assert 2 == 7")');
    assert.equal(await bench.page.locator('.tab', { hasText: 'HTML Report' }).count(), 1);
    await bench.command('View: Close All Editors');
  });

  step('opens the source from the detailed report', async () => {
    await bench.command('pytest Report: Open Detailed Report');
    await bench.webview('body:has-text("assert 2 == 7")', openSource);
    await bench.see(statusItem, 'Ln 9, Col 1');
  });

  step('previews the summary of a run that came while it was closed, and opens the source from it', async () => {
    const showSummary = () =>
      bench.webview('.bar', (view) => clickUntilTab(view.getByRole('link', { name: 'Summary' }), 'summary.md'));
    await showSummary();
    await bench.webview('.markdown-body:has-text("assert 2 == 7")');
    await bench.command('View: Close All Editors');
    await bench.pytest(5);
    await bench.see(problem, 'assert 5 == 7');
    await showSummary();
    await bench.webview('.markdown-body:has-text("assert 5 == 7")', openSource);
    await bench.see(statusItem, 'Ln 9, Col 1');
    await bench.see(lens, 'Copy error'); // Only the file itself has lenses.
    await bench.command('View: Close All Editors');
  });

  step('leaves to pyproject.toml what the user has not set, and passes on the old keys', async () => {
    await bench.pytest(1234567890);
    await bench.see(problem, /assert 123456789\d?…/);
    await bench.write('shop/pytest-report-lsp.toml', 'max-error-length = 10\n');
    await bench.see(problem, /assert 12\d?…/);
    await bench.write('shop/.vscode/settings.json', { 'pytestReport.maxErrorLength': 150 });
    await bench.see(problem, 'assert 1234567890 == 7');
  });

  step('clears when the test passes', async () => {
    await bench.pytest(7);
    await bench.see(statusItem, '2 passing');
    await bench.seeNo(problem, 'test_price');
  });

  step('asks which of two definitions to show', async () => {
    await bench.write('shop/tests/test_twins.py', twins);
    await bench.pytest(7, '-k', 'not TestNet');
    await bench.find(treeRow, /test_twin(?!s)/).click();
    await bench.see('.quick-input-list .monaco-list-row', 'Line 6');
    await bench.pick('Line 11');
    await bench.see(statusItem, 'Ln 11, Col 1');
  });

  step('puts failed tests first on request', async () => {
    const order = async () => (await rowNames()).join(' ').match(/test_first|test_twin(?!s)/g);
    await eventually(async () => assert.deepEqual(await order(), ['test_first', 'test_twin']));
    await bench.command('pytest Report: Show Failed Tests First');
    await eventually(async () => assert.deepEqual(await order(), ['test_twin', 'test_first']));
  });

  step('switches reports, and configures their path', async () => {
    await cp(join(here, 'testdata/cppunit'), join(bench.project, 'native'), { recursive: true });
    await bench.command('pytest Report: Refresh');
    await bench.see(statusItem, '2 failing');
    await bench.command('pytest Report: Switch Report');
    await bench.pick('native/results.xml');
    await bench.seeNo(problem, 'test_twin');
    await bench.command('pytest Report: Switch Report');
    await bench.pick('All reports');
    await bench.see(problem, 'test_twin');

    await bench.command('pytest Report: Configure Report Path');
    await bench.pick('report/output.json');
    await bench.seeNo(problem, 'testAdd');
    await bench.command('pytest Report: Configure Report Path');
    await bench.pick('Browse');
    await bench.choosePath(join(bench.project, 'native/results.xml'));
    await bench.seeNo(problem, 'test_twin');
    assert.deepEqual((await workspaceSettings())['pytestReport.reports'], ['native/results.xml']);
  });

  step('clears the configured path', async () => {
    await bench.command('pytest Report: Configure Report Path');
    await bench.pick('Clear');
    await bench.see(problem, 'test_twin');
    assert.equal((await workspaceSettings())['pytestReport.reports'], undefined);
  });

  step('adds, changes, explores, exports and removes a root', async () => {
    const [nightly, release] = ['nightly', 'release'].map((name) => join(bench.home, name));
    await Promise.all([nightly, release].map((to) => cp(join(here, 'testdata/cppunit'), to, { recursive: true })));
    await bench.command('pytest Report: Add Root Folder');
    await bench.choosePath(nightly);
    await bench.see(treeRow, /nightly.*1\/2/);

    await bench.rowAction('nightly', 'Change Root Folder…');
    await bench.choosePath(release);
    await bench.see(treeRow, /release.*not explored/);
    assert.deepEqual((await workspaceSettings())['pytestReport.testRoots'], [{ path: release }]);
    assert.equal((await userSettings())['pytestReport.testRoots'], undefined);
    await bench.rowAction('release', 'Explore');
    await bench.see(treeRow, /release.*1\/2/);

    await bench.rowAction('release', 'Open Detailed Report');
    await bench.webview('body:has-text("equality assertion failed")');
    await bench.find('.editor-actions [aria-label^="Export Detailed Report"]').click();
    await bench.choosePath(join(bench.home, 'exported.html'));
    await eventually(async () => assert.match(await bench.read('exported.html'), /equality assertion failed/));
    await bench.rowAction('release', 'Remove Root Folder');
    await bench.seeNo(treeRow, 'release');
    assert.equal((await workspaceSettings())['pytestReport.testRoots'], undefined);
  });

  step('restarts from the path in the user’s settings, with no error shown', async () => {
    const script = `#!/bin/sh\necho started > "$HOME/other-ran"\nexec node '${here}/slow-tree-server.mjs' "$@"\n`;
    await bench.write('other-server', script);
    await bench.command('pytest Report: Set Server Path');
    await bench.find('[data-key="pytestReport.serverPath"] input').fill('~/other-server');
    await eventually(() => bench.read('other-ran'));
    await bench.pytest(4);
    await bench.see(problem, 'assert 4 == 7');
    assert.deepEqual(await bench.page.locator(`${toast}:has(.codicon-error)`).allTextContents(), []);
  });

  step('acts on a line of the tree while the next tree is on its way', async () => {
    await bench.command('View: Close All Editors');
    await bench.see(treeRow, 'report/output.json');
    await bench.write('hold', '');
    await bench.pytest(6);
    const asked = (request) => eventually(async () => assert.match(await bench.read('held'), request));
    await asked(/pytestReport\/tree/);
    await bench.rowAction('report/output.json', 'Open Detailed Report');
    await asked(/openDetails/); // Otherwise the new tree could overtake the click.
    await rm(join(bench.home, 'hold'));
    await bench.webview('body:has-text("assert 6 == 7")');
  });
});
