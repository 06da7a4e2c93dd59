// The real binary and real Chromium, with private folders.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';

export const run = promisify(execFile);
export const repository = join(import.meta.dirname, '../../../..');

export async function startHarness() {
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  assert.ok(executablePath, 'chromium is not on PATH');
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'report-page-')));
  const binary = join(scratch, 'pytest-report-lsp');
  await run('go', ['build', '-o', binary, './cmd/pytest-report-lsp'], { cwd: repository });
  const browser = await chromium.launch({ executablePath });
  const env = { ...process.env, TZ: 'UTC' };
  for (const name of ['STATE', 'CONFIG', 'CACHE']) {
    env[`XDG_${name}_HOME`] = join(scratch, name);
  }
  const command = (...args) => run(binary, args, { env });

  return {
    scratch,
    browser,
    command,
    async project(name, files) {
      for (const [path, text] of Object.entries(files)) {
        await mkdir(dirname(join(scratch, name, path)), { recursive: true });
        await writeFile(join(scratch, name, path), text);
      }
      return join(scratch, name);
    },
    async export(folder, name, ...args) {
      await command('export', folder, '-o', join(scratch, name), ...args);
      return join(scratch, name);
    },
    /** Asks the server for the page, as an editor does, once it is in a state. */
    async openDetails(folder, state) {
      const server = spawn(binary, { env, timeout: 30_000 });
      let heard = '';
      server.stdout.on('data', (data) => (heard += data));
      const exchange = async (message, answer) => {
        const body = JSON.stringify({ jsonrpc: '2.0', ...message });
        server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
        while (!answer.test(heard)) {
          await once(server.stdout, 'data');
        }
        return answer.exec(heard)[1];
      };
      await exchange({ id: 1, method: 'initialize', params: { rootUri: pathToFileURL(folder).href, capabilities: {} } }, /capabilities/);
      await exchange({ method: 'initialized', params: {} }, new RegExp(`"state":"${state}"`));
      const params = { command: 'pytestReport.openDetails', arguments: [{ client: true }] };
      const path = await exchange({ id: 2, method: 'workspace/executeCommand', params }, /"([^"]*details\.html)"/);
      server.stdin.end();
      await once(server, 'exit');
      return path;
    },
    async close() {
      await browser.close();
      await rm(scratch, { recursive: true });
    },
  };
}
