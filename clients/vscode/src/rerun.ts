// Starts the program's own `rerun` or `diagnose` in a terminal, which takes input and Ctrl-C.
//
// It is a task, as that alone starts a program with no shell and keeps its output on show afterwards.
// VS Code expands `${…}` in a task's arguments, so the server gives none that holds it.

import * as vscode from 'vscode';
import type { CommandArgument, Process } from './protocol';
import type { Server } from './server';

const taskType = 'pytestReport';
const controlC = '\x03';

/** A command in its terminal. */
export class Command {
  readonly ended: Promise<void>;
  private readonly terminal: Promise<vscode.Terminal | undefined>;

  constructor({ cwd, argv: [program, ...parameters], env }: Process) {
    const definition = { type: taskType, command: JSON.stringify([cwd, ...parameters]) };
    const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd)) ?? vscode.TaskScope.Workspace;
    const execution = new vscode.ProcessExecution(program, parameters, { cwd, env });
    const task = new vscode.Task(definition, scope, title(parameters), 'pytest Report', execution, []);
    task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };

    const listeners: vscode.Disposable[] = [];
    const isOurs = (event: vscode.TaskEndEvent): boolean =>
      event.execution.task.definition.command === definition.command;
    this.terminal = new Promise((resolve) => {
      listeners.push(vscode.tasks.onDidStartTaskProcess((event) => isOurs(event) && resolve(terminalOf(event))));
    });
    this.ended = new Promise<void>((resolve, reject) => {
      listeners.push(vscode.tasks.onDidEndTask((event) => isOurs(event) && resolve()));
      vscode.tasks.executeTask(task).then(undefined, reject);
    })
      .catch((error: Error) => void vscode.window.showErrorMessage(error.message))
      .finally(() => vscode.Disposable.from(...listeners).dispose());
  }

  /** As Ctrl-C, after which a runner still writes its report. */
  async interrupt(): Promise<void> {
    (await this.terminal)?.sendText(controlC, false);
  }

  async show(): Promise<void> {
    (await this.terminal)?.show(true);
  }
}

function title(parameters: string[]): string {
  const text = parameters.join(' ').replaceAll('$(', '$ (');
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

async function terminalOf({ processId }: vscode.TaskProcessStartEvent): Promise<vscode.Terminal | undefined> {
  const isIt = async (terminal: vscode.Terminal): Promise<vscode.Terminal> =>
    (await terminal.processId) === processId ? terminal : Promise.reject(new Error());
  return Promise.any(vscode.window.terminals.map(isIt)).catch(() => undefined);
}

const going = new Map<string, Command>();

/** A command that is still going on is shown, and not started again. So a double click starts one run. */
function start(process: Process): Command {
  const key = JSON.stringify([process.cwd, process.argv]);
  let command = going.get(key);
  if (command) {
    void command.show();
  } else {
    going.set(key, (command = new Command(process)));
    void command.ended.then(() => going.delete(key));
  }
  return command;
}

async function askForTrust(): Promise<void> {
  if (await vscode.window.showWarningMessage('Tests run only in a trusted workspace.', 'Manage Trust')) {
    await vscode.commands.executeCommand('workbench.trust.manage');
  }
}

/** Starts one command for each workspace folder that has some of the tests. With none, the user has been told why. */
export async function rerun(server: Server, argument?: CommandArgument): Promise<Command[]> {
  if (!vscode.workspace.isTrusted) {
    void askForTrust();
    return [];
  }
  // A line number must mean the same to the command as to the editor.
  if (vscode.workspace.getConfiguration('testing').get('saveBeforeTest')) {
    await vscode.workspace.saveAll();
  }
  const first = await server.execute<Process>('rerun', argument);
  return first ? [first, ...(first.then ?? [])].map(start) : [];
}
