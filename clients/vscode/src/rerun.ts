// Runs the server's rerun command in a terminal.
//
// The extension starts the process itself. A task or a plain terminal would expand
// `${command:…}` in a test's name.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as vscode from 'vscode';
import type { CommandArgument, Process } from './protocol';
import type { Server } from './server';

const controlC = '\x03';
let lastFinished: vscode.Terminal | undefined;

class Runner implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private child?: ChildProcess;
  private stopped = false;

  constructor(
    private readonly processes: Process[],
    private readonly onFinish: () => void,
  ) {}

  open(size?: vscode.TerminalDimensions): void {
    this.runAll(size?.columns ?? 80)
      .catch((error: Error) => this.write(`${error.message}\n`))
      .finally(this.onFinish);
  }

  /** An interrupted runner still writes its report. */
  close(): void {
    this.stopped = true;
    this.child?.kill('SIGINT');
  }

  handleInput(keys: string): void {
    if (keys.includes(controlC)) {
      this.close();
    }
  }

  private write(text: string): void {
    this.written.fire(text.replaceAll('\n', '\r\n'));
  }

  private async runAll(columns: number): Promise<void> {
    for (const { cwd, argv, env } of this.processes) {
      if (this.stopped) {
        return;
      }
      const [program, ...parameters] = argv;
      const variables = { ...process.env, COLUMNS: String(columns), ...env };
      const child = (this.child = spawn(program, parameters, { cwd, env: variables, stdio: ['ignore', 'pipe', 'pipe'] }));
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text: string) => this.write(text));
      }
      const [status, signal] = await once(child, 'close');
      this.write(`\n[Ended with ${status ?? signal}]\n`);
    }
  }
}

async function askForTrust(): Promise<void> {
  if (await vscode.window.showWarningMessage('Tests run only in a trusted workspace.', 'Manage Trust')) {
    await vscode.commands.executeCommand('workbench.trust.manage');
  }
}

export async function rerun(server: Server, argument?: CommandArgument): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    return askForTrust();
  }
  // VS Code's own test runs follow this setting.
  if (vscode.workspace.getConfiguration('testing').get('saveBeforeTest')) {
    await vscode.workspace.saveAll();
  }
  const first = await server.execute<Process>('rerun', argument);
  if (first) {
    lastFinished?.dispose();
    const pty = new Runner([first, ...(first.then ?? [])], () => (lastFinished = terminal));
    const terminal: vscode.Terminal = vscode.window.createTerminal({ name: 'Rerun', pty, iconPath: new vscode.ThemeIcon('beaker') });
    terminal.show(true);
  }
}
