// The server, as on a busy machine: while ~/hold exists, a request for the tree waits, and so does all that follows it.
// ~/held has what the editor sent in that time.

import { spawn } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const server = spawn('pytest-report-lsp', process.argv.slice(2), { stdio: ['pipe', 'inherit', 'inherit'] });
server.on('exit', () => process.exit());
const isHolding = () => existsSync(`${process.env.HOME}/hold`);

async function passOn(chunk) {
  while (chunk.includes('pytestReport/tree') && isHolding()) await sleep(50);
  server.stdin.write(chunk);
}

let passed = Promise.resolve();
for await (const chunk of process.stdin) {
  if (isHolding()) appendFileSync(`${process.env.HOME}/held`, chunk);
  passed = passed.then(() => passOn(chunk));
}
await passed;
server.stdin.end();
