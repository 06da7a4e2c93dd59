// VS Code's Testing view, in a project with the pytest plugin. The steps share one window and run in order.

import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { after, afterEach, before, describe } from 'node:test';
import { briefly, eventually, here, inOrder, run, Workbench } from './workbench.mjs';

const row = '.test-explorer .monaco-list-row';
const lens = '.codelens-decoration a';
const statusItem = '.statusbar-item';
const terminal = '.terminal-wrapper';
const source = 'shop/tests/test_receipt.py';
const receipt = /test_receipt(?!\.py)/;

describe('the Testing view', () => {
  let bench;
  const step = inOrder();
  const inProject = (program, ...words) => run(program, words, { cwd: bench.project, env: bench.env });
  const pytest = (...flags) => inProject('.venv/bin/pytest', ...flags).catch((error) => error);
  const git = (...words) => inProject('git', '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words);
  const edit = async (from, to) => bench.write(source, (await bench.read(source)).replace(from, to));
  const titleButton = (label) => bench.find(`.sidebar .title-actions [aria-label^="${label}"]`);
  const atRest = () => bench.seeNo('.sidebar .codicon-testing-cancel-icon');
  const feed = (body) =>
    bench.write(
      'zoo/feed_test.go',
      `package zoo\n\nimport ("os"; "testing"; "time")\n\nvar _, _ = os.Args, time.Hour\n\n` +
        `func TestFeed(t *testing.T) { ${body} }\n`,
    );

  function runFromRow(name, press = 'click') {
    const line = bench.find(row, name);
    return bench.reveal(line, line.getByLabel('Run Test', { exact: true }), (button) => button[press](briefly));
  }

  /** Clicks the status bar, which unfolds the view down to the first failure. */
  function showFailure(headline, name) {
    return eventually(async () => {
      await bench.find(statusItem, headline).click(briefly);
      await bench.find(`${row}:has(.codicon-testing-failed-icon)`, name).waitFor(briefly);
    });
  }

  /** Each gutter icon, from the top, as the name on its line and its state. */
  function gutterShows(...wanted) {
    return eventually(async () => {
      const icons = await bench.page.locator('.testing-run-glyph').evaluateAll((all) =>
        all
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((icon) => {
            const lines = [...icon.closest('.monaco-editor').querySelectorAll('.view-line')];
            const name = lines.find((line) => line.offsetTop === icon.offsetTop)?.textContent.match(/def\s(\w+)/)?.[1];
            const state = icon.className.match(/testing-(\w+)-icon/)[1];
            return `${name} ${state}`;
          }),
      );
      assert.deepEqual(icons, wanted);
    });
  }

  /** VS Code redraws a gutter icon only for a new state, so outdated results are read from the view. */
  function outdatedAre(...wanted) {
    const rows = bench.page.locator(`${row}[aria-level="3"]:has(.computed-state.retired)`);
    const read = async () => (await rows.allTextContents()).join().match(/test_(header|receipt|slow)/g)?.sort() ?? [];
    return eventually(async () => assert.deepEqual(await read(), wanted));
  }

  before(async () => {
    bench = await Workbench.create(join(here, 'testdata/live'));
    bench.env.GOCACHE = (await run('go', ['env', 'GOCACHE'])).stdout.trim();
    await bench.write('shop/.gitignore', '.venv\n__pycache__\n');
    await Promise.all([bench.installExtension(), bench.installPlugin()]);
    await bench.start({ 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' });
  });
  afterEach(({ name }) => bench.picture(name));
  after(() => bench?.stop());

  step('follows a run from another terminal, while it goes on', async () => {
    const ended = pytest();
    await bench.see(`${statusItem}:has(.codicon-sync)`, 'running 2/3 · 1 failing');
    await showFailure('running', receipt);
    await titleButton('Cancel Test Run').click();
    await bench.see('.notification-toast', 'started elsewhere');
    await bench.write('go-on', '');
    await ended;
    await bench.see(`${row}:has(.codicon-testing-passed-icon)`, /test_slow.*\ds|test_slow.*\dms/);
    await atRest();
  });

  step('peeks at the diff under the name of the test, and opens our own report', async () => {
    await bench.find(row, receipt).click();
    await bench.see('.peekview-title', /total 12.*test_receipt/);
    await bench.see('.zone-widget .monaco-diff-editor .view-line', /total\s15/);
    await bench.see('.zone-widget .monaco-diff-editor .view-line', /total\s12/);
    await bench.picture('peek');
    await bench.find('.peekview-actions .codicon-close').click();
    await gutterShows('test_header passed', 'test_receipt failed', 'test_slow passed');

    await bench.find(lens, '✗ failed').click();
    await bench.see('.zone-widget .monaco-diff-editor');
    await bench.see('.tab', /Preview test_receipt-/);
    const editor = await bench.find('.editor-instance').boundingBox();
    const rerun = await bench.find(lens, 'Rerun').boundingBox();
    assert.ok(rerun.x + rerun.width < editor.x + editor.width, 'Rerun lies past the edge of a split editor');
    await bench.webview('.markdown-body:has-text("printer warmed up")');
    await bench.picture('failure');
    await bench.find(lens, 'Open report').click();
    await bench.see('.tab', 'Test Report');
    assert.equal(await bench.page.locator('.notification-toast', { hasText: 'HTML' }).count(), 0);
    await bench.command('View: Close All Editors');
  });

  step('reruns a fix from the lens, once the workspace is trusted', async () => {
    await bench.find(row, 'test_header').click();
    await bench.find(lens, 'Rerun').click();
    await bench.find('.notification-toast .monaco-button', 'Manage Trust').click();
    await bench.find('.workspace-trust-editor .monaco-button', /^Trust(?! )/).click();
    await bench.see('.workspace-trust-editor', 'You trust this folder');
    await bench.find('.monaco-modal-editor-block .codicon-close').click();

    // The cursor goes to the 4 by keys, as a double click beside a bracket selects all that it encloses.
    await bench.find('.view-line span span', /^4$/).click();
    for (const key of ['End', 'ArrowLeft', 'ArrowLeft', 'Backspace']) await bench.page.keyboard.press(key);
    await bench.page.keyboard.type('5');
    await bench.find(lens, 'Rerun').dblclick();
    await bench.see(terminal, /1.passed/);
    await bench.seeNo('.squiggly-error');
    await bench.seeNo(lens, 'Rerun');
    await gutterShows('test_header passed', 'test_receipt passed', 'test_slow passed');
    await outdatedAre('test_header');
    await bench.see(row, /test_header.*outdated/);
    await bench.see(`${statusItem}:has(.codicon-history)`, '1 not run since your edits');
    await atRest();
  });

  step('runs several tests that are chosen in the view', async () => {
    await bench.find(row, 'test_header').click();
    await bench.find(row, 'test_slow').click({ modifiers: ['Control'] });
    await runFromRow('test_slow');
    await bench.see(terminal, /2.passed/);
    await outdatedAre();
    await bench.seeNo(row, 'outdated');
    await bench.see(`${statusItem}:has(.codicon-pass)`, 'passing');
    await atRest();
  });

  step('starts one run for a double click, and stops it', async () => {
    await Promise.all(['go-on', 'started'].map((name) => rm(join(bench.home, name))));
    await bench.find(row, 'test_slow').click();
    await runFromRow('test_slow', 'dblclick');
    await eventually(() => bench.read('started'));
    await titleButton('Cancel Test Run').click();
    await bench.see(terminal, 'KeyboardInterrupt');
    await bench.see(`${statusItem}:has(.codicon-warning)`, 'interrupted');
    await atRest();
    assert.equal(await bench.read('started'), 'x');
    await bench.write('go-on', '');
  });

  step('runs after each save while continuous run is on', async () => {
    await titleButton('Start Continuous Run').click();
    await bench.see(terminal, /Waiting.for.a.save/);
    await edit('3 * 5', '3 * 6');
    await gutterShows('test_header passed', 'test_receipt failed', 'test_slow passed');
    await edit('3 * 6', '5 * 3');
    await gutterShows('test_header passed', 'test_receipt passed', 'test_slow passed');
    await atRest();
    await bench.see(terminal, /Waiting.for.a.save/);
    await titleButton('Stop Continuous Run').click();
    await bench.seeNo('.statusbar-item[id*="runningTasks"]');
  });

  step('keeps each icon on its test through a branch switch', async () => {
    await git('init', '--initial-branch=fixed');
    await git('add', '.');
    await git('commit', '-m', 'Fixed');
    await git('switch', '-c', 'broken');
    // A test goes, and the failing one takes its lines.
    await edit(/def test_header.*\n.*\n\n\n/, '');
    await edit('5 * 3', '5 * 4');
    await git('commit', '-am', 'Broken');
    await gutterShows('test_receipt passed', 'test_slow passed');
    await bench.see(row, 'outdated');
    await bench.seeNo(row, 'test_header');
    await titleButton('Run Tests').click();
    await gutterShows('test_receipt failed', 'test_slow passed');
    await atRest();
    await bench.find(row, receipt).click();
    await bench.see('.zone-widget .monaco-diff-editor .char-insert');
    await bench.picture('vscode');
    await bench.find('.peekview-actions .codicon-close').click();

    await git('switch', 'fixed');
    await gutterShows('test_header passed', 'test_receipt failed', 'test_slow passed');
    await outdatedAre('test_receipt', 'test_slow');
    await eventually(async () => {
      const message = await bench.find('.test-error-content-widget').boundingBox(briefly);
      const line = await bench.find('.view-line', /assert.receipt\(\).==/).boundingBox(briefly);
      assert.ok(Math.abs(message.y - line.y) < line.height / 2, 'the message is beside another line');
    });
    await titleButton('Rerun Affected Tests').click();
    await gutterShows('test_header passed', 'test_receipt passed', 'test_slow passed');
    await atRest();
  });

  step('diagnoses a failure from its menu in the view', async () => {
    await edit('5 * 3', '5 * 7');
    await pytest();
    const failing = bench.find(`${row}:has(.codicon-testing-failed-icon)`, receipt);
    await eventually(async () => {
      await bench.page.keyboard.press('Escape');
      await failing.click({ button: 'right', ...briefly });
      await bench.find('.monaco-menu .action-label', 'Diagnose Test').hover(briefly);
    });
    await bench.page.keyboard.press('Enter');
    await bench.see(terminal, /5.\*.7/);
    await edit('5 * 7', '5 * 3');
  });

  step('shows a failure of the run itself', async () => {
    await bench.write('shop/conftest.py', 'def pytest_sessionfinish(session):\n    session.exitstatus = 1\n');
    await pytest();
    await bench.see(`${row}:has(.codicon-testing-error-icon)`, 'The run failed');
    await bench.see(`${statusItem}:has(.codicon-error)`, 'the run failed');
    await bench.picture('failed run');
    await rm(join(bench.project, 'conftest.py'));
    await pytest();
    await bench.seeNo(row, 'The run failed');
  });

  step('calls a syntax error a failure, not an interruption', async () => {
    await bench.write('shop/tests/test_typo.py', 'def test_typo(:\n');
    await pytest();
    await bench.see(`${row}:has(.codicon-testing-error-icon)`, 'test_typo.py');
    await bench.see(`${statusItem}:has(.codicon-error)`, /1 failing(?!.*interrupted)/);
    await rm(join(bench.project, 'tests/test_typo.py'));
    await pytest();
    await bench.seeNo(row, 'test_typo.py');
  });

  step('leaves the view and the gutter to another extension on request', async () => {
    await bench.write('shop/.vscode/settings.json', { 'pytestReport.testing': false });
    await gutterShows();
    await bench.write('shop/.vscode/settings.json', {});
    await bench.see('.testing-run-glyph');
  });

  step('lists each folder of a workspace, and runs a test from its own', async () => {
    await bench.write('zoo/go.mod', 'module zoo\n');
    await feed('t.Error("hungry")');
    const inZoo = { cwd: join(bench.home, 'zoo'), env: bench.env };
    await assert.rejects(run('gotestsum', ['--junitfile=junit.xml'], inZoo), { code: 1 });
    await bench.write('both.code-workspace', { folders: [{ path: 'shop' }, { path: 'zoo' }] });
    await bench.write('data/User/settings.json', {
      ...JSON.parse(await bench.read('data/User/settings.json')),
      'security.workspace.trust.enabled': false,
    });
    // In a browser, VS Code can open a workspace that is new to it with no folders.
    await eventually(async () => {
      await bench.page.goto(`${bench.address}?workspace=${join(bench.home, 'both.code-workspace')}`);
      await bench.find(statusItem, '1 failing').waitFor({ timeout: 15_000 });
    });
    await showFailure('1 failing', 'TestFeed');
    await bench.see(`${row}:has(.codicon-testing-passed-icon)`, 'shop');
    await bench.see(`${row}:has(.codicon-testing-failed-icon)`, 'zoo');
    await feed('');
    await runFromRow('TestFeed');
    await bench.see(`${row}:has(.codicon-testing-passed-icon)`, 'zoo');
    await atRest();
  });

  step('stops a Go test on Ctrl-C in its terminal', async () => {
    await feed('os.Create("begun"); time.Sleep(time.Hour)');
    await runFromRow('TestFeed');
    await eventually(() => bench.read('zoo/begun'));
    await bench.find(terminal).click();
    await bench.page.keyboard.press('Control+C');
    await bench.see(terminal, /exit.code:.130/);
    await atRest();
  });
});
