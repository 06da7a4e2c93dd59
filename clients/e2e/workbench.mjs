// code-server in Chromium, for a user with a private home and a small project.
// Files that run in one process (--experimental-test-isolation=none) build the server and the extension only once.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';

export const run = promisify(execFile);
export const here = import.meta.dirname;
export const extensionFolder = join(here, '../vscode');

// Deadlines only end a test that has failed.
const deadline = 120_000;
export const briefly = { timeout: 3000 }; // for attempts that are repeated

function onPath(program) {
  const path = process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  assert.ok(path, `${program} is not on PATH`);
  return path;
}

/** Repeats check until it stops throwing. */
export async function eventually(check) {
  for (const end = Date.now() + deadline; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Gives a `test` for steps that build on each other. After one failure, the rest would only wait out deadlines. */
export function inOrder() {
  let broken = false;
  return (name, body) =>
    test(name, async (t) => {
      if (broken) return t.skip('an earlier step failed');
      broken = true;
      await body();
      broken = false;
    });
}

const built = mkdtempSync(join(tmpdir(), 'built'));
process.on('exit', () => rmSync(built, { recursive: true, force: true }));
let serverBuilt, extensionInstalled;

async function installExtension(env) {
  await run('npm', ['run', 'package'], { cwd: extensionFolder });
  const vsix = join(extensionFolder, 'pytest-report.vsix');
  await run('code-server', ['--extensions-dir', join(built, 'extensions'), '--install-extension', vsix], { env });
}

export class Workbench {
  static async create(project = join(here, 'testdata/project')) {
    const bench = new Workbench();
    const home = (bench.home = await mkdtemp(join(tmpdir(), 'code')));
    bench.project = join(home, 'shop');
    bench.extensions = join(home, 'extensions');
    bench.env = {
      HOME: home,
      TMPDIR: home,
      XDG_CONFIG_HOME: join(home, '.config'),
      XDG_STATE_HOME: join(home, '.state'),
      XDG_CACHE_HOME: join(home, '.cache'),
      EXTENSIONS_GALLERY: '{}',
      VSCODE_CLI: '1', // or a login shell's PATH replaces this one
      PATH: [join(home, 'bin'), dirname(onPath('code-server')), process.env.PATH].join(delimiter),
    };
    await cp(project, bench.project, { recursive: true });
    serverBuilt ??= run('go', ['build', '-o', join(built, 'bin/'), '../../cmd/pytest-report-lsp'], { cwd: here });
    await serverBuilt;
    await cp(join(built, 'bin'), join(home, 'bin'), { recursive: true });
    await bench.write('bin/xdg-open', '#!/bin/sh\necho "$1" >> "$HOME/opened"\n');
    await bench.write('bin/xclip', '#!/bin/sh\ncat > "$HOME/clipboard"\n');
    return bench;
  }

  /** Writes a file below the home folder; an object as JSON. */
  async write(name, content) {
    const path = join(this.home, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o700 });
  }

  read(name) {
    return readFile(join(this.home, name), 'utf8');
  }

  installExtension() {
    this.extensions = join(built, 'extensions');
    return (extensionInstalled ??= installExtension(this.env));
  }

  installPlugin() {
    return run(join(here, 'install-plugin'), [this.project, join(this.home, 'bin/pytest-report-lsp')]);
  }

  async start(settings, viewport = { width: 1400, height: 900 }) {
    await this.write('data/User/settings.json', {
      'workbench.startupEditor': 'none',
      'workbench.secondarySideBar.defaultVisibility': 'hidden',
      'workbench.editor.useModal': 'off',
      'chat.disableAIFeatures': true,
      'editor.minimap.enabled': false,
      'terminal.integrated.gpuAcceleration': 'off', // so that its text is in the page
      'files.autoSave': 'off',
      'git.enabled': false,
      'remote.autoForwardPorts': false,
      'security.workspace.trust.enabled': false,
      ...settings,
    });
    const flags = ['--auth', 'none', '--disable-telemetry', '--disable-update-check'];
    const folders = ['--user-data-dir', join(this.home, 'data'), '--extensions-dir', this.extensions];
    this.server = spawn('code-server', [...folders, ...flags, '--bind-addr', '127.0.0.1:0'], {
      env: this.env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    let log = '';
    this.server.stdout.on('data', (data) => (log += data));
    this.address = await eventually(() => log.match(/http:\/\/127\.0\.0\.1:\d+\//)[0]);

    this.browser = await chromium.launch({ executablePath: onPath('chromium'), args: ['--disable-gpu'] });
    const context = await this.browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
    context.setDefaultTimeout(deadline);
    this.page = await context.newPage();
    await this.page.goto(`${this.address}?folder=${this.project}`);
    await this.see('.explorer-folders-view .monaco-list-row', 'tests');
  }

  /** Keeps the screen in the folder that SCREENSHOTS names, if any. */
  async picture(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, 'SIGKILL');
      await once(this.server, 'exit');
    }
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs the project's tests, which pass when the price is 7. */
  async pytest(price, ...flags) {
    const options = { cwd: this.project, env: { ...this.env, PRICE: price } };
    const { code = 0, stdout } = await run('pytest', ['-q', ...flags], options).catch((error) => error);
    assert.ok(code === 0 || code === 1, `pytest ended with ${code}: ${stdout}`);
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async see(selector, text) {
    await this.find(selector, text).waitFor();
  }

  async seeNo(selector, text) {
    await this.find(selector, text).waitFor({ state: 'detached' });
  }

  /** Hovers until what that reveals is there. A redraw can move the element from under the pointer. */
  reveal(element, revealed, act = (shown) => shown.waitFor(briefly)) {
    return eventually(async () => {
      await this.page.mouse.move(0, 0);
      await element.hover(briefly);
      await act(revealed);
    });
  }

  rowAction(text, action) {
    const row = this.find('.customview-tree .monaco-list-row', text);
    return this.reveal(row, row.getByLabel(action, { exact: true }), (button) => button.click(briefly));
  }

  async pick(text) {
    await this.find('.quick-input-list .monaco-list-row', text).click();
  }

  async command(title) {
    await this.find('.statusbar').click({ position: { x: 700, y: 10 } }); // a webview may hold the keyboard
    await this.page.keyboard.press('F1');
    await this.find('.quick-input-box input').fill(`>${title}`);
    await this.find('.quick-input-list .label-name', new RegExp(`^${title}…?$`)).click();
  }

  /** Answers the file dialog. */
  async choosePath(path) {
    const input = this.find('.quick-input-box input');
    await this.see('.quick-input-list .monaco-list-row', '..');
    await eventually(async () => {
      if (await input.isVisible()) {
        await input.fill(path, briefly);
        await this.find('.quick-input-action a').click(briefly);
      }
      await input.waitFor({ state: 'hidden', timeout: 2000 });
    });
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Waits for the webview that has an element, and acts on it; again if a reload replaces it meanwhile. */
  webview(selector, act = () => {}) {
    return eventually(async () => {
      for (const frame of this.page.frames().filter((frame) => frame.parentFrame()?.parentFrame())) {
        if ((await frame.locator(selector).count()) > 0) return await act(frame);
      }
      throw new Error(`no webview has ${selector}`);
    });
  }
}
