// The server, as on a busy machine: while ~/hold exists, a request for the tree waits and ~/held says so.

import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const server = spawn('pytest-report-lsp', process.argv.slice(2), { stdio: ['pipe', 'inherit', 'inherit'] });
server.on('exit', () => process.exit());
for await (const chunk of process.stdin) {
  while (chunk.includes('pytestReport/tree') && existsSync(`${process.env.HOME}/hold`)) {
    writeFileSync(`${process.env.HOME}/held`, '');
    await sleep(50);
  }
  server.stdin.write(chunk);
}
server.stdin.end();
