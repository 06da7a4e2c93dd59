// The exported page in Chromium, from the disk. Every test also fails on a request or a console error.

import assert from 'node:assert/strict';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { repository, startHarness } from './harness.mjs';
import { matrix } from './matrix.mjs';

const MARKUP = '</script><img src="http://localhost:1/x" onerror="alert(1)"><script>alert(2)</script><!--';
const MARKDOWN = '`x` **b** [l](u) | {{script}} {total} %s';
const ESCAPES = '\x1b]0;title\x07\x1b[2J\u202e\0';

let harness;
let demo;
const pages = {};

function pluginReport(suites, start = 1_700_000_000) {
  const content = Object.entries(suites).map(([suite_name, tests]) => ({
    suite_name,
    tests: { ...tests.map(([test_name, status, message = '', duration = 0]) =>
      ({ test_name, status, message, duration, rerun: '0' })) },
  }));
  return JSON.stringify({ content: { suites: { ...content } }, start_time: start });
}

const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

before(async () => {
  harness = await startHarness();
  demo = join(harness.scratch, 'demo');
  await cp(join(repository, 'testdata/demo'), demo, { recursive: true });
  await writeFile(join(demo, 'report/pytest_html_report.html'), '<p>the plugin’s report</p>');
  const projects = {
    demo,
    xml: join(repository, 'testdata/xml/worked-example'),
    hostile: await harness.project('hostile', {
      'tests/<b>`#%?.py': 'def test_x(): pass\n',
      'output.json': pluginReport({
        'tests/<b>`#%?.py': [
          [`test_x[${MARKUP}${ESCAPES}${MARKDOWN}]`, 'FAIL',
            `  \x1b[31mred\x1b[0m \x1b[1;38;5;46mgreen\x1b[0m${ESCAPES}\n  ${MARKUP}\n  \`\`\`\n  # ${MARKDOWN}`, 1],
          ['__proto__', 'FAIL'],
        ],
      }),
    }),
    many: await harness.project('many', {
      'output.json': pluginReport({
        'a.py': numbered(30, (i) => [`test_${(i * 7) % 30}`, 'FAIL', `ValueError: ${i}`, [0.9, 12, 2, 61][i] ?? 0.001]),
        'b.py': [['test_last', 'ERROR', 'OSError'], ...numbered(700, (i) => [`test_ok_${i}`, 'PASS'])],
      }),
    }),
    twice: await harness.project('twice', {
      'test_a.py': 'def test_both(): pass\ndef test_json(): pass\n',
      'output.json': pluginReport({ 'test_a.py': [['test_both', 'FAIL', 'assert 0'], ['test_json', 'PASS']] }),
      'junit.xml': `<testsuite name="pytest" timestamp="2023-11-14T23:00:00Z">
        <testcase classname="test_a" name="test_both"><failure message="assert 0">assert 0</failure></testcase></testsuite>`,
    }),
    green: await harness.project('green', { 'output.json': pluginReport({ 'a.py': [['test_a', 'PASS']] }) }),
    interrupted: await harness.project('interrupted', {
      'junit.xml': '<testsuite name="pytest"><testcase classname="a" name="test_a"/><testcase time="0"/></testsuite>',
    }),
    carried: await harness.project('carried', {
      'a.py': 'def test_a(): pass\ndef test_b(): pass\n',
      'archive/output_1.json': pluginReport({ 'a.py': [['test_a', 'PASS'], ['test_b', 'FAIL', 'assert 0']] },
        1_600_000_000),
      'output.json': pluginReport({ 'a.py': [['test_a', 'PASS']] }),
    }),
    empty: await harness.project('empty', { 'junit.xml': '<testsuite name="pytest" tests="0"/>' }),
  };
  projects.crowded = await harness.project('crowded', {
    'conftest.py': 'def db():\n    raise OSError\n',
    'tests/test_a.py': numbered(124, (i) => `def test_${i}(): pass\n`).join(''),
    'junit.xml': `<testsuite name="pytest">${numbered(124, (i) => `<testcase classname="tests.test_a" name="test_${i}"><failure>${
      i < 27 ? 'E   assert False' : i < 47 ? 'E   OSError\n\nconftest.py:2: OSError' : i < 70 ? 'E   KeyError: 1'
        : `E   ValueError: ${i} ${'word '.repeat(40)}`
    }</failure></testcase>`).join('')}<testcase classname="gone.test_b.TestB" name="test_c[a b]"/></testsuite>`,
  });
  projects.changed = await harness.project('changed', {
    'archive/output_1.json': pluginReport({ 'a.py': [['test_kept', 'PASS'], ['test_broke', 'PASS'],
      ['test_mended', 'FAIL']] }, 1_600_000_000),
    'archive/output_2.json': pluginReport({ 'a.py': [['test_kept', 'PASS']] }, 1_650_000_000),
    'output.json': pluginReport({ 'a.py': [['test_kept', 'PASS'], ['test_broke', 'FAIL'], ['test_mended', 'PASS'],
      ['test_new', 'PASS'], ['test_new_bad', 'FAIL']] }),
  });
  projects.matrix = await harness.project('matrix', matrix({ source: true }));
  projects['matrix without source'] = await harness.project('downloaded', matrix({ source: false }));
  for (const [name, folder] of Object.entries(projects)) {
    pages[name] = { folder, path: await harness.export(folder, `${name}.html`) };
  }
  for (const name of ['demo', 'xml', 'hostile']) {
    pages[`${name} in an editor`] = { path: await harness.openDetails(projects[name], 'results') };
  }
});

after(() => harness.close());

async function open(t, name, { prepare, ...options } = {}) {
  const context = await harness.browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const faults = [];
  const url = pathToFileURL(pages[name]?.path ?? name).href;
  context.on('request', (request) => request.url().split('#')[0] === url || faults.push(request.url()));
  context.on('console', (message) => faults.push(message.text()));
  context.on('weberror', (error) => faults.push(error.error().stack));
  context.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (prepare) {
    await context.addInitScript(prepare);
  }
  const page = await context.newPage();
  page.setDefaultTimeout(10_000);
  await page.goto(url);
  return page;
}

const section = (page, key) => page.locator(`[data-fold="${key}"]`);
const texts = (locator) => locator.allTextContents();
const press = (scope, name) => scope.getByRole('button', { name, exact: true }).first().click();
const card = (page, name) => section(page, 'failing').locator('.card', { hasText: name });
const column = (scope, n = 1) =>
  scope.locator(`.row td:nth-child(${n})`).evaluateAll((cells) => cells.map((cell) => cell.title));
const style = (locator, name) => locator.evaluate((element, property) => getComputedStyle(element)[property], name);
const width = async (locator) => Math.round((await locator.boundingBox()).width);

async function figures(page) {
  const [names, values] = [await texts(page.locator('.figures dt')), await texts(page.locator('.figures dd'))];
  return Object.fromEntries(names.map((name, i) => [name, values[i]]));
}

async function copied(page, scope, name) {
  await page.locator('#toast').evaluate((toast) => toast.replaceChildren());
  await press(scope, name);
  await page.locator('#toast', { hasText: 'Copied' }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

test('the summary and the sections show the demo, failures first', async (t) => {
  const page = await open(t, 'demo');
  assert.equal(await page.locator('.ring.failed').getAttribute('aria-label'), '64% pass rate');
  assert.deepEqual(await texts(page.locator('.chips li')),
    ['13 passed', '4 failed', '4 errors', '1 skipped', '1 xfailed']);
  assert.deepEqual(await texts(page.locator('.bars small')), ['3', '3', '5', '3', '3', '5', '7', '8']);
  assert.deepEqual(Object.entries(await figures(page)).slice(0, 5),
    [['Score', '14/22'], ['Files passing', '1/4'], ['New errors', '2'], ['Fixed', '1'], ['New tests', '0']]);
  assert.deepEqual(await texts(page.locator('h2')),
    ['Shared causes1', 'Failing tests8', 'Flaky tests2', 'Fixed tests1', 'History10', 'By failure type3', 'By file4',
      'Slowest tests10', 'All tests23']);
  assert.deepEqual(await texts(page.locator('h4')),
    ['tests/test_cart.py3', 'tests/test_inventory.py4', 'tests/test_money.py1']);
  assert.deepEqual(await texts(card(page, 'test_checkout').locator('.pill')), ['failed', 'likely flaky · 63%']);
  assert.equal(await card(page, 'test_checkout').locator('.trend .failed').count(), 3);
  assert.equal(await card(page, 'test_unknown_code').locator('.trend').count(), 0);
  assert.equal(await section(page, 'history').locator('.row',
    { hasText: 'test_refund' }).getByRole('img').getAttribute('aria-label'),
    'passed, passed, failed, passed, passed, failed, passed, passed');
  assert.match(await page.locator('#exported').textContent(), /^Exported \d{4}-\d\d-\d\d \d\d:\d\d UTC$/);
});

test('few failures among many tests stay visible, and tone the ring', async (t) => {
  const page = await open(t, 'many');
  assert.equal(await page.locator('.ring.warning b').textContent(), '96%');
  assert.ok(await width(page.locator('.distribution .error')) > 0.02 * await width(page.locator('.distribution')));
  await page.getByRole('searchbox').fill('b.py');
  assert.equal(await page.locator('.ring b').textContent(), '99%');
});

test('in an editor’s page, links lead to sources, to XML reports and to the plugin’s report', async (t) => {
  const target = (scope, name) => scope.getByRole('link', { name }).first().getAttribute('href');
  const page = await open(t, 'demo in an editor');
  assert.equal(await target(page, 'tests/test_cart.py:13'), pathToFileURL(join(demo, 'tests/test_cart.py')).href);
  assert.equal(await target(page, 'Open HTML report'),
    pathToFileURL(join(demo, 'report/pytest_html_report.html')).href);
  const xml = await open(t, 'xml in an editor');
  assert.match(await target(section(xml, 'file'), 'Radio'), /^file:.*\/Radio\/Unit\/cppunit\.xml$/);
  assert.equal(await xml.getByRole('link', { name: 'Open HTML report' }).count(), 0);
});

test('XML results are tallied by type, failure type and file', async (t) => {
  const page = await open(t, 'xml');
  assert.deepEqual(await texts(page.locator('h3')), ['Unit2', 'Scenario3']);
  assert.deepEqual(await column(section(page, 'type')), ['32/34', '0/3']);
  assert.deepEqual(await column(section(page, 'failureType')), ['Assertion', 'Error']);
  assert.deepEqual(await column(section(page, 'file')), ['16/16', '16/17', '0/1', '0/2', '0/1']);
  assert.equal(await style(page.locator('.figures .date i').last(), 'fontStyle'), 'italic');
});

test('a search keeps the cases that hold every word, and the whole page follows', async (t) => {
  const page = await open(t, 'demo');
  const found = async (query) => {
    await page.getByRole('searchbox').fill(query);
    return page.locator('#matches').textContent();
  };
  assert.equal(await found('failed'), '8 tests found');
  assert.equal(await found('test_cart.py:13'), '1 test found');
  assert.equal(await found('stock.csv'), '4 tests found');
  assert.equal(await found('passed payments'), '2 tests found');
  assert.equal(await found('  KEYERROR   cart '), '1 test found');
  assert.deepEqual(await texts(page.locator('.card .name')), ['TestCoupons::test_unknown_code_is_refused']);
  assert.equal((await figures(page)).Score, '0/1');
  assert.deepEqual(await column(section(page, 'file'), 2), ['tests/test_cart.py']);
  assert.equal(await section(page, 'causes').count(), 0);
  assert.equal(await found('cart zebra'), '0 tests found');
  await press(page, 'Clear the search');
  assert.equal(await page.locator('.card').count(), 8);

  const xml = await open(t, 'xml');
  await xml.getByRole('searchbox').fill('unit failed');
  assert.deepEqual(await column(section(xml, 'type')), ['0/2']);
});

test('sections and suites fold, one by one or all at once', async (t) => {
  const page = await open(t, 'demo');
  await page.locator('h4 button').first().click();
  assert.equal(await page.locator('.card').count(), 5);
  await press(page, 'Fold all');
  assert.equal(await page.locator('.card, table').count(), 0);
  await section(page, 'flaky').locator('h2 button').click();
  assert.equal(await page.locator('table').count(), 1);
  await press(page, 'Unfold all');
  assert.equal(await page.locator('.card pre').count(), 8);
  await page.locator('.card .name').first().click();
  assert.equal(await page.locator('.card pre').count(), 7);
});

test('cards, rows and causes unfold', async (t) => {
  const page = await open(t, 'demo');
  await card(page, 'test_restock').locator('.snippet').click();
  assert.match(await page.locator('pre').textContent(), /@pytest\.fixture[^]*E +KeyError: 'quantity'/);
  const row = section(page, 'flaky').locator('.row').first();
  assert.equal(await style(row.locator('td').last(), 'whiteSpace'), 'nowrap');
  assert.match(await row.locator('td').last().getAttribute('title'), /passed 5 of 8 runs.* flipped 5 times/);
  await row.locator('td').last().click();
  assert.equal(await style(row.locator('td').last(), 'whiteSpace'), 'normal');
  assert.match(await section(page, 'flaky').locator('.detail pre').textContent(), /^TimeoutError/);
  await section(page, 'causes').locator('.error-text').click();
  assert.equal(await section(page, 'causes').locator('.card').count(), 4);
  assert.equal(await section(page, 'causes').locator('.cause > header').getByText('shop/inventory.py:16').count(), 1);
});

test('long lists grow on request, and a folded suite makes room', async (t) => {
  const page = await open(t, 'many');
  assert.equal(await page.locator('.card').count(), 20);
  await page.locator('h4 button').click();
  assert.deepEqual(await texts(page.locator('.card .name')), ['test_last']);
  await page.locator('h4 button').first().click();
  await press(section(page, 'failing'), 'Show more');
  assert.equal(await page.locator('.card').count(), 31);
});

test('a header sorts up, down and back, by the kind of its values', async (t) => {
  const page = await open(t, 'many');
  const all = section(page, 'all');
  const natural = await column(all);
  await press(all, 'Test');
  assert.deepEqual(await column(all), numbered(15, (i) => `test_${i}`));
  await press(all, 'Test');
  assert.equal((await column(all))[0], 'test_ok_699');
  assert.equal(await all.locator('th').first().getAttribute('aria-sort'), 'descending');
  await press(all, 'Test');
  assert.deepEqual(await column(all), natural);
  await press(all, 'Duration');
  await press(all, 'Duration');
  assert.deepEqual((await column(all, 4)).slice(0, 4), ['1 min 1 s', '12.0 s', '2.0 s', '900 ms']);

  const xml = await open(t, 'xml');
  await press(section(xml, 'file'), 'Score');
  assert.deepEqual((await column(section(xml, 'file'))).slice(3), ['16/17', '16/16']);
});

test('dates sort in time, not as text', async (t) => {
  const report = (name, date) =>
    `<testsuite name="s" timestamp="${date}T00:00:00Z"><testcase classname="s" name="${name}"/></testsuite>`;
  const folder = await harness.project('dates',
    { 'a.xml': report('later', '2024-02-01'), 'b.xml': report('sooner', '2024-01-31') });
  const page = await open(t, await harness.export(folder, 'dates.html'));
  await press(section(page, 'all'), 'Time');
  assert.deepEqual(await column(section(page, 'all')), ['sooner', 'later']);
  const { 'Oldest run': oldest, 'Latest run': latest } = await figures(page);
  assert.deepEqual([oldest, latest], ['2024-01-31 00:00 UTC', '2024-02-01 00:00 UTC']);
});

test('columns resize and hide in every table of a kind, through a search and a reload', async (t) => {
  const page = await open(t, 'xml');
  const failing = section(page, 'failing');
  await press(failing, 'Table');
  const headers = failing.locator('th', { hasText: 'Test' });
  const wanted = await width(headers.first()) + 300;
  const edge = await headers.first().getByRole('separator').boundingBox();
  await page.mouse.move(edge.x + 4, edge.y + 4);
  await page.mouse.down();
  await page.mouse.move(edge.x + 304, edge.y + 4);
  await page.mouse.up();
  assert.equal(await width(headers.last()), wanted);
  await failing.getByText('Columns').click();
  await failing.getByRole('checkbox', { name: 'Message' }).click();
  await failing.getByRole('checkbox', { name: 'Status' }).click();
  await press(failing, 'Test');
  assert.equal(await failing.getByRole('checkbox').count(), 0);
  await page.getByRole('searchbox').fill('failed');
  await section(page, 'type').locator('h2 button').click();

  await page.reload();
  assert.equal(await page.getByRole('searchbox').inputValue(), 'failed');
  assert.deepEqual(await texts(failing.locator('table').last().locator('th')),
    ['Test', 'Failure type', 'Source', 'Time', 'Status']);
  assert.deepEqual([await width(headers.first()), await width(headers.last())], [wanted, wanted]);
  assert.equal(await failing.locator('[aria-sort="ascending"]').count(), 2);
  assert.equal(await section(page, 'type').locator('table').count(), 0);
});

test('the switcher narrows to one report, and a test in two counts once', async (t) => {
  const page = await open(t, 'twice');
  assert.equal((await figures(page)).Score, '1/2');
  await page.locator('#source').selectOption('twice/junit.xml');
  assert.equal((await figures(page)).Score, '0/1');
  await page.locator('#source').selectOption('twice/output.json');
  assert.deepEqual(await column(section(page, 'all')), ['test_both', 'test_json']);
  const markdown = await copied(page, page, 'Copy as Markdown');
  assert.deepEqual(markdown.match(/^- `twice.*?`/gm), ['- `twice/output.json`']);
  assert.ok(await (await open(t, 'demo')).locator('#source').isHidden());
});

test('Copy as Markdown gives what export writes', async (t) => {
  const undated = (text) => text.replace(/Exported .*/, '');
  for (const name of ['demo', 'xml', 'hostile', 'many', 'twice', 'green']) {
    const page = await open(t, name);
    const exported = await readFile(await harness.export(pages[name].folder, 'report.md'), 'utf8');
    assert.equal(undated(await copied(page, page, 'Copy as Markdown')), undated(exported), name);
  }
});

test('Copy as Markdown follows the search, and a case copies its message or itself', async (t) => {
  const page = await open(t, 'demo');
  await page.getByRole('searchbox').fill('money');
  const report = await copied(page, page, 'Copy as Markdown');
  assert.match(report, /match ` money `[^]*Score: \*\*4\/5\*\*, 80% pass rate[^]*## Failing tests \(1\)/);
  assert.doesNotMatch(report, /test_cart|Shared causes/);
  const message = await copied(page, page, 'Copy message');
  assert.match(message, /^AssertionError: assert '¥12.50'/);
  const whole = await copied(page, page, 'Copy case');
  assert.ok(whole.startsWith('`test_format_price[jpy]` **failed** · broken · 0/8') && whole.includes(message) &&
    report.includes(whole));
});

test('a refused copy says so', async (t) => {
  const page = await open(t, 'demo', { prepare: () =>
    Object.assign(navigator.clipboard ?? {}, { writeText: () => Promise.reject(new Error('denied')) }) });
  await press(page, 'Copy message');
  assert.match(await page.locator('#toast').textContent(), /^Nothing was copied/);
});

test('report text stays text, and colour codes become colours', async (t) => {
  const page = await open(t, 'hostile in an editor');
  assert.deepEqual(await texts(page.locator('.card .name')), [`test_x[${MARKUP}${MARKDOWN}]`, '__proto__']);
  assert.equal(await page.locator('h4 .path').textContent(), 'tests/<b>`#%?.py');
  assert.equal(await page.locator('.card a').first().getAttribute('href'),
    pathToFileURL(pages.hostile.folder).href + '/tests/%3Cb%3E%60%23%25%3F.py');
  assert.equal(await card(page, '__proto__').getByText('Copy message').count(), 0);
  await page.locator('.card .name').first().click();
  const plain = `red green\n${MARKUP}\n\`\`\`\n# ${MARKDOWN}`;
  assert.equal(await page.locator('pre').textContent(), plain);
  assert.deepEqual(await Promise.all([0, 1].map((n) => style(page.locator('pre span').nth(n), 'color'))),
    ['rgb(198, 47, 59)', 'rgb(0, 255, 0)']);
  assert.equal(await page.locator('img, main script').count(), 0);
  assert.equal(await copied(page, page, 'Copy message'), plain);
  assert.ok((await copied(page, page,
    'Copy with colours')).startsWith('\x1b[31mred\x1b[0m \x1b[1;38;5;46mgreen\x1b[0m\n'));
  const whole = await copied(page, page, 'Copy case');
  assert.ok(whole.startsWith(`\`\`test_x[${MARKUP}${MARKDOWN}]\`\` **failed**`) &&
    whole.includes(`\n\`\`\`\`text\n${plain}\n\`\`\`\`\n`), whole);
  await page.getByRole('searchbox').fill('`x` <img red');
  assert.match(await copied(page, page, 'Copy as Markdown'), /match `` `x` <img red ``/);
});

test('the all-passed and empty states say what happened', async (t) => {
  const green = await open(t, 'green');
  assert.equal(await green.locator('.notice h2').textContent(), 'All tests passed');
  assert.equal(await green.locator('.ring.passed b').textContent(), '100%');
  assert.deepEqual(await texts(green.locator('.chips li')), ['1 passed', '0 failed']);
  const empty = await open(t, 'empty');
  assert.equal(await empty.locator('.notice h2').textContent(), 'No tests');
  assert.ok(await empty.getByRole('searchbox').isHidden());
});

test('an interrupted run and a carried failure are not drawn green', async (t) => {
  const interrupted = await open(t, 'interrupted');
  assert.equal(await interrupted.locator('.notice.results h2').textContent(), 'The run was interrupted');
  assert.equal(await interrupted.locator('.ring.skipped b').textContent(), '–');
  assert.equal(await interrupted.locator('.distribution .passed').count(), 0);
  const carried = await open(t, 'carried');
  assert.equal(await carried.locator('.ring.warning b').textContent(), '100%');
});

test('an editor gets a page that names the report which cannot be read', async (t) => {
  const folder = await harness.project('broken',
    { 'pytest-report-lsp.toml': 'reports = ["output.json"]', 'output.json': '{"content": {"suites": {' });
  const page = await open(t, await harness.openDetails(folder, 'error'));
  assert.equal(await page.locator('.notice.error h2').textContent(), 'No report could be read');
  assert.match(await page.locator('.problems').textContent(), /output\.json/);
});

test('a page covers one node of the tree', async (t) => {
  const { nodes } = JSON.parse((await harness.command('tree', pages.xml.folder, '--format', 'json')).stdout);
  const page = await open(t, await harness.export(pages.xml.folder, 'node.html', '--node', nodes[0].children[0].id));
  assert.equal(await page.locator('h1').textContent(), 'Unit');
  assert.equal((await figures(page)).Score, '32/34');
});

test('the keyboard reaches everything, and keeps its place', async (t) => {
  const page = await open(t, 'demo');
  const keys = async (...names) => {
    for (const name of names) {
      await page.keyboard.press(name);
    }
  };
  await keys('/');
  await page.keyboard.type('a/b');
  assert.equal(await page.getByRole('searchbox').inputValue(), 'a/b');
  await keys('Escape', 'Tab', 'Tab', 'Tab', 'Enter');
  await section(page, 'failing').locator('h2 button').focus();
  await keys('Tab', 'Enter', 'Tab', 'Enter');
  assert.equal(await page.locator(':focus').textContent(), 'Columns');
  assert.ok(await page.getByRole('checkbox', { name: 'Status' }).isVisible());
  await keys('Escape', 'Tab', 'Enter');
  assert.deepEqual(await column(section(page, 'flaky')),
    ['test_checkout_charges_the_total', 'TestGateway::test_refund']);
  assert.equal(await page.locator('[aria-sort] :focus').count(), 1);
  const before = await width(page.locator('th').first());
  await keys('Tab', 'ArrowRight', 'ArrowRight');
  assert.equal(await width(page.locator('th').first()), before + 32);
  await page.locator('.row button').first().focus();
  await keys('Space');
  assert.equal(await page.locator('.detail').count(), 1);
});

test('it follows the colour and motion preferences, and fits a phone', async (t) => {
  const page = await open(t, 'demo',
    { colorScheme: 'dark', reducedMotion: 'reduce', viewport: { width: 360, height: 700 } });
  assert.equal(await style(page.locator('body'), 'backgroundColor'), 'rgb(17, 20, 25)');
  assert.equal(await style(page.locator('#fold'), 'transitionDuration'), '0s');
  await page.locator('.card .name').nth(3).click();
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const cutOff = await page.locator('.scroller, pre, td .pill, td .grid i').evaluateAll((all) =>
    all.filter((element) => element.scrollWidth > element.clientWidth ||
      element.getBoundingClientRect().right > innerWidth - 14).map((element) => element.outerHTML));
  assert.deepEqual(cutOff, []);
  await page.emulateMedia({ colorScheme: 'light', reducedMotion: 'no-preference' });
  await page.locator('html[data-theme="light"]').waitFor();
  assert.notEqual(await style(page.locator('#fold'), 'transitionDuration'), '0s');
});

test('it works when storage is refused', async (t) => {
  const page = await open(t, 'demo', {
    prepare: () => Object.defineProperty(window, 'localStorage',
      { get() { throw new DOMException('refused', 'SecurityError'); } }),
  });
  await page.getByRole('searchbox').fill('money');
  assert.equal(await page.locator('.card').count(), 1);
  await page.reload();
  assert.equal(await page.locator('.card').count(), 8);
});

test('in a webview it posts messages, and keeps its view when it is replaced', async (t) => {
  const page = await open(t, 'demo in an editor', {
    prepare: () => {
      history.scrollRestoration = 'manual';
      Object.defineProperty(window, 'localStorage', { value: undefined });
      window.posted = [];
      window.acquireVsCodeApi = () => ({
        postMessage: (message) => window.posted.push(message),
        getState: () => JSON.parse(window.name || 'null'),
        setState: (state) => (window.name = JSON.stringify(state)),
      });
    },
  });
  await page.getByRole('link', { name: 'Open HTML report' }).click();
  await page.getByRole('link', { name: 'tests/test_cart.py:18' }).first().click();
  await press(card(page, 'test_unknown_code'), 'Copy message');
  assert.deepEqual(await page.evaluate(() => window.posted), [
    { type: 'openReport', report: join(demo, 'report/output.json') },
    { type: 'open', path: join(demo, 'tests/test_cart.py'), line: 18 },
    { type: 'copy', text: "KeyError: 'EXPIRED'" },
  ]);
  await page.getByRole('searchbox').fill('cart');
  await page.locator('h4 button').first().click();
  await page.evaluate(() => scrollTo(0, 500));
  await page.waitForFunction(() => JSON.parse(window.name).scroll === 500);
  await page.reload();
  assert.equal(await page.getByRole('searchbox').inputValue(), 'cart');
  assert.equal(await page.locator('h4 button').first().getAttribute('aria-expanded'), 'false');
  assert.equal(await page.evaluate(() => scrollY), 500);
  await page.evaluate(() => (document.body.dataset.vscodeThemeKind = 'vscode-high-contrast'));
  await page.locator('html[data-theme="dark"]').waitFor();
});

test('each figure names its tests, and one run is not three zeros', async (t) => {
  const page = await open(t, 'changed');
  assert.deepEqual(await column(section(page, 'new')), ['test_new', 'test_new_bad']);
  for (const [figure, names] of Object.entries({ 'New errors': ['test_broke', 'test_new_bad'], Fixed: ['test_mended'],
    'New tests': ['test_new', 'test_new_bad'] })) {
    const button = page.locator('.figures div', { hasText: figure }).getByRole('button');
    await button.click();
    assert.deepEqual(await column(section(page, 'all')), names);
    await button.click();
  }
  assert.equal(await page.locator('.bars').getAttribute('aria-label'), 'Oldest first: 1, 0 in a partial run, 2');
  assert.equal(await page.locator('.bars .passed').count(), 0);
  const first = await open(t, 'green');
  assert.deepEqual(Object.keys(await figures(first)), ['Score', 'Files passing', 'Changes', 'Latest run']);
  assert.equal((await figures(first)).Changes, 'Only one run is known');
  assert.deepEqual(await texts(section(first, 'file').locator('th')), ['Score', 'File', 'Failing', 'Time']);
});

test('the status and the badge filter, and the page says what they hide', async (t) => {
  const page = await open(t, 'demo');
  await page.locator('#status').selectOption('errors');
  assert.equal(await page.locator('.card').count(), 4);
  assert.match(await page.locator('.hiding').textContent(), /^The search hides 4 failing tests/);
  await press(page, 'Clear the search');
  assert.equal(await page.locator(':focus').getAttribute('id'), 'search');
  await page.locator('#badge').selectOption('broken');
  assert.deepEqual(await column(section(page, 'all'), 3), numbered(2, () => 'broken · 0/8'));
});

test('a node id finds its test, with or without its file', async (t) => {
  for (const [name, id] of [['demo', 'tests/test_cart.py::TestCoupons::test_unknown_code_is_refused'],
    ['crowded', 'gone/test_b.py::TestB::test_c[a b]']]) {
    const page = await open(t, name);
    for (const query of [id, `'${id}'`, `"./${id}"`, ` ./${id}`]) {
      await page.getByRole('searchbox').fill(query);
      assert.equal(await page.locator('#matches').textContent(), '1 test found', query);
    }
  }
  const page = await open(t, 'crowded');
  await page.getByRole('searchbox').fill('tests/test_a.py::test_1');
  assert.deepEqual(await column(section(page, 'all')), ['test_1']);
});

test('a shared line outranks a shared error, and a bare assertion is no cause', async (t) => {
  const page = await open(t, 'crowded');
  assert.deepEqual(await texts(page.locator('.cause > header')),
    ['20 testsOSErrorconftest.py:2', '23 testsKeyError: 1']);
});

test('an export has no link to this machine, and no other export’s search', async (t) => {
  const page = await open(t, 'demo');
  assert.equal(await page.getByRole('link').count(), 0);
  assert.ok(!(await page.content()).includes(harness.scratch));
  await page.getByRole('searchbox').fill('money');
  await harness.export(demo, 'demo.html');
  await page.reload();
  assert.equal(await page.locator('.card').count(), 8);
});

test('Show more moves the focus to the first new item, and paper gets every failure', async (t) => {
  const page = await open(t, 'crowded');
  for (const first of ['test_20', 'test_70']) {
    await press(section(page, 'failing'), 'Show more');
    assert.equal(await page.locator(':focus').textContent(), first);
  }
  const fresh = await open(t, 'crowded', { colorScheme: 'dark' });
  await press(fresh, 'Fold all');
  await fresh.evaluate(() => addEventListener('beforeprint', () =>
    (window.printed = [document.querySelectorAll('.card').length, document.documentElement.dataset.theme])));
  await fresh.pdf({ pageRanges: '1' });
  assert.deepEqual(await fresh.evaluate(() => window.printed), [124, 'light']);
  assert.equal(await fresh.locator('.card').count(), 0);
});

test('a folder of CppUnit builds opens on the newest, in the workspace or outside it', async (t) => {
  const cppunit = (failed, passed) => `<TestRun><FailedTests>${failed.map((name) =>
    `<FailedTest><Name>${name}</Name><FailureType>Error</FailureType><Message>uncaught exception</Message></FailedTest>`).join('')
  }</FailedTests><SuccessfulTests>${passed.map((name) => `<Test><Name>${name}</Name></Test>`).join('')}</SuccessfulTests></TestRun>`;
  const builds = {
    'ci/2024-03-09/card.xml': cppunit(['Card::mount'], ['Card::read']),
      'ci/2024-03-09/radio.xml': cppunit([], ['Radio::send']),
    'ci/2024-03-10/card.xml': cppunit([], ['Card::mount', 'Card::read']),
      'ci/2024-03-10/radio.xml': cppunit(['Radio::send'], []),
  };
  const outside = join(await harness.project('server', builds), 'ci');
  const exports = [
    await harness.export(await harness.project('inside', builds), 'inside.html'),
    await harness.export(await harness.project('rooted',
      { ...builds, 'pytest-report-lsp.toml': 'test_roots = ["ci"]' }), 'rooted.html'),
    await harness.export(await harness.project('outside', { 'pytest-report-lsp.toml': `test_roots = ['${outside}']` }),
      'outside.html', '--root', outside),
  ];
  for (const path of exports) {
    const page = await open(t, path);
    assert.equal((await figures(page)).Score, '2/3', path);
    assert.match((await texts(section(page, 'failing').locator('.card'))).join('|'),
      /^[^|]*send[^|]*build: 2024-03-10[^|]*$/, path);
    assert.deepEqual(await column(section(page, 'all'), 3), numbered(3, () => '2024-03-10'), path);
    await page.locator('#source').selectOption(await page.locator('#source option',
      { hasText: 'card.xml' }).textContent());
    assert.equal((await figures(page)).Score, '2/2', path);
  }
});

test('a failure names the lines that changed, and the page says when the code has moved on', async (t) => {
  const report = (outcome) => `<testsuite name="pytest"><testcase classname="test_a" name="test_a">${outcome}</testcase></testsuite>`;
  const steps = [
    { 'cart.py': 'import os\nRATE = "old secret"\n', 'test_a.py': 'import cart\ndef test_a(): pass\n' },
      { 'junit.xml': report('') },
    { 'cart.py': 'import os\nRATE = "new secret"\n' }, { 'junit.xml': report('<failure>assert 0</failure>') },
      { 'other.py': 'x = 1\n' },
  ];
  let path;
  for (const files of steps) {
    path = await harness.export(await harness.project('blamed', files), 'blamed.html').catch(() => path);
    await setTimeout(100);
  }
  const page = await open(t, path);
  assert.match(await page.locator('.card footer').textContent(), /changed: cart\.py:2/);
  assert.match(await page.locator('.outcome').textContent(), /^Outcome failed.*changed/);
  assert.equal(await page.locator('.card .pill').first().textContent(), 'failed, outdated');
  assert.doesNotMatch(await page.content(), /secret/);
});

for (const name of ['matrix', 'matrix without source']) {
  test(`${name}: history is shown for each environment`, async (t) => {
    const page = await open(t, name);
    assert.deepEqual(Object.values(await figures(page)).slice(0, 2), ['8/11', '1/2']);
    assert.deepEqual(await texts(page.locator('figcaption :last-child')), ['all of py311', 'all of py312']);
    const lines = (testName) =>
      section(page, 'history').locator('.row', { hasText: testName }).locator('.series > span')
      .evaluateAll((all) => all.map((line) => [
        line.previousSibling.textContent,
          [...line.querySelectorAll('.failed')].map((cell) => cell.textContent).join(' '),
        line.querySelectorAll('i').length, line.childNodes[1]?.textContent,
      ]));
    assert.deepEqual(await lines('test_discount'), [
      ['py311', '51 52', 12, 'failing since 51, last passed in 50'],
      ['py312', '48 49 50 51 52', 12, 'failing since 48, last passed in 47'],
    ]);
    assert.deepEqual(await lines('test_login'),
      [['py311', '42 44 47 50', 12, undefined], ['py312', '', 12, undefined]]);
    assert.equal(await card(page, 'test_rounding').locator('.verdict').textContent(),
      'failing for 8 runs · fails only in py312');
    assert.match(await card(page, 'test_rounding').locator('footer').textContent(),
      /failing since 45, last passed in 44/);
    assert.equal(await card(page, 'test_rounding').locator('.trend .failed').count(), 8);
    assert.equal(await card(page, 'test_tax').locator('.verdict').textContent(), 'fails only in py312');
    assert.deepEqual(await column(section(page, 'slower'), 2),
      ['slower in py311 · 0.2 s → 3.6 s', 'slower in py312 · 0.2 s → 3.6 s']);
  });
}

test('a build that lacked an environment keeps its column', async (t) => {
  const files = Object.entries(matrix({ source: true })).filter(([path]) => !path.startsWith('builds/44/junit-py311'));
  const page = await open(t, await harness.export(await harness.project('gap', Object.fromEntries(files)), 'gap.html'));
  const row = section(page, 'history').locator('.row', { hasText: 'test_discount' });
  assert.deepEqual([await texts(row.locator('.absent')), await row.locator('.grid i').count()], [['44'], 24]);
});

test('no table or time is cut off at 1280 pixels, nor a grid on a phone', async (t) => {
  const page = await open(t, 'matrix', { viewport: { width: 1280, height: 800 } });
  await press(page, 'Table');
  const cutOff = (selector) => page.locator(selector).evaluateAll((all) =>
    all.filter((element) => element.scrollWidth > element.clientWidth).map((element) => element.textContent));
  assert.deepEqual(await cutOff('.scroller, td[data-title="Time"], td.builds'), []);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await cutOff('html, .scroller, .series'), []);
});

test('a link opens one test, whether it fails or passes', async (t) => {
  const page = await open(t, 'matrix');
  const link = await copied(page, card(page, 'test_rounding'), 'Copy link');
  assert.equal(new URL(link).hash, '#tests/test_cart.py::test_rounding');
  await page.locator('#status').selectOption('passed');
  await page.goto('about:blank');
  await page.goto(link);
  assert.deepEqual(await texts(page.locator('.card .name')), ['test_rounding']);
  assert.match(await page.locator('.card pre').textContent(), /assert rounding/);
  await page.goto(link.replace('test_rounding', 'test_currency%5Ba%20b%5D'));
  await page.locator('.detail').waitFor();
  assert.deepEqual(await column(section(page, 'all')), ['test_currency[a b]']);
});

test('a filtered page names its filter on paper, and its Markdown has every test', async (t) => {
  const page = await open(t, 'many');
  await page.getByRole('searchbox').fill('test_ok_1');
  const [, listed] = (await copied(page, page, 'Copy as Markdown')).split('## Tests that match');
  assert.equal(listed.match(/`test_ok_1/g).length, 111);
  await page.emulateMedia({ media: 'print' });
  assert.ok(await page.getByText('Only tests that match: test_ok_1').isVisible());
});

test('a partial run lists the tests that it left out, and the next full run finds none new', async (t) => {
  const passing = (count) => ({ 'a.py': numbered(count, (i) => [`test_${i}`, 'PASS']) });
  const source = { 'a.py': numbered(5, (i) => `def test_${i}(): pass\n`).join('') };
  const exported = async (name, first, second) => open(t, await harness.export(await harness.project(name, {
    ...source, 'archive/output_1.json': pluginReport(passing(first), 1_600_000_000),
      'output.json': pluginReport(passing(second)),
  }), `${name}.html`));
  const partial = await exported('partial', 5, 2);
  assert.deepEqual(await column(section(partial, 'leftOut')), ['test_2', 'test_3', 'test_4']);
  assert.deepEqual(await texts(partial.locator('.chips li')), ['2 passed', '0 failed', '3 not in the last run']);
  const full = await exported('full', 1, 5);
  assert.equal((await figures(full))['New tests'], '0');
  assert.equal(await full.locator('.bars').getAttribute('aria-label'), 'Oldest first: 0 in a partial run, 0');
});
