// Tells VS Code each test's result. It takes results only as part of a run, and shows each test's newest.

import * as vscode from 'vscode';
import type { Item } from './protocol';
import { type Entry, lineRange, type TestItems } from './testItems';

// VS Code forgets all but its last 128 runs, those of other extensions included.
const runsBetweenWholeOnes = 50;
const maxFailuresRepeated = 200;
const largeSuite = 1000; // lines of the view
// VS Code redraws a folder's line for each duration below it: 20 seconds for 10,000. So a large suite shows the slow.
const slowTest = 50; // milliseconds

interface OpenRun {
  run: vscode.TestRun;
  given: Set<Entry>;
}

/** What makes a result another one. Lines move and badges change with no run. */
function identity({ state, when, failure }: Item): string {
  return `${state} ${when} ${failure?.text.length}`;
}

function messages({ failure }: Item): vscode.TestMessage[] {
  if (!failure) {
    return [];
  }
  const { text, expected, actual, uri, line } = failure;
  const range = lineRange(line);
  const all = [new vscode.TestMessage(text)];
  if (expected !== undefined || actual !== undefined) {
    // The peek opens at the last message.
    all.push(vscode.TestMessage.diff(text.split('\n', 1)[0] ?? '', expected ?? '', actual ?? ''));
  }
  const location = uri && range ? new vscode.Location(vscode.Uri.parse(uri), range) : undefined;
  return all.map((message) => Object.assign(message, { location }));
}

export class TestResults {
  private open?: OpenRun;
  private runs = 0;
  /** The results that VS Code has, the line of their message, and whether it was told that they are outdated. */
  private told = new WeakMap<Entry, { identity: string; line?: number; outdated: boolean }>();
  private readonly due = new Set<Entry>();

  /** @param onStop is called when the user stops a run. */
  constructor(
    private readonly controller: vscode.TestController,
    private readonly items: TestItems,
    private readonly onStop: () => void,
  ) {}

  /**
   * Starts a run that the user asked for. Only one is open at a time, as VS Code prefers a later run's result.
   * No test is queued in it: after a Stop, VS Code would put "skipped" in place of the test's last result.
   */
  begin(request?: vscode.TestRunRequest): void {
    this.end();
    this.markOutdated();
    this.start(request);
  }

  /** Has every result told again, as after the user has cleared them. */
  forget(): void {
    this.told = new WeakMap();
    this.note(this.items.tests());
  }

  /** Takes the tests that the server has sent. */
  note(tests: Iterable<Entry>): void {
    for (const test of tests) {
      const told = this.told.get(test);
      // Only a new run takes the outdated mark off a result.
      if (told?.identity !== identity(test.item) || (told.outdated && !test.item.outdated)) {
        this.due.add(test);
      }
    }
  }

  /** Tells what is due. While tests are running, the run stays open for more. */
  tell(running: boolean): void {
    if (running && !this.open) {
      this.start();
    }
    this.giveDue();
    if (!running) {
      this.end();
      // A run takes one result for a test, so a second has waited for the next.
      this.noteMoves();
      this.giveDue();
      this.end();
    }
    this.markOutdated();
  }

  end(): void {
    if (!this.open) {
      return;
    }
    // VS Code sums up only its last run, which must not look green while a failure stands.
    const whole = ++this.runs % runsBetweenWholeOnes === 0;
    const repeated = whole ? this.items.tests() : this.items.failures().slice(0, maxFailuresRepeated);
    repeated.forEach((test) => this.give(test));
    this.open.run.end();
    this.open = undefined;
  }

  private start(request = new vscode.TestRunRequest(undefined, undefined, undefined, false, true)): OpenRun {
    const open = { run: this.controller.createTestRun(request, undefined, false), given: new Set<Entry>() };
    open.run.token.onCancellationRequested(() => {
      if (this.open === open) {
        this.end();
        this.markOutdated();
        this.onStop();
      }
    });
    return (this.open = open);
  }

  /** VS Code moves a message while the user types, but otherwise keeps it on the line that it was given. */
  private noteMoves(): void {
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => String(uri));
    const moved = this.items
      .failures()
      .filter((test) => this.told.get(test)?.line !== test.item.failure?.line)
      .filter(({ shown }) => !unsaved.includes(String(shown.uri)));
    // With the other tests, VS Code's sum of this run is that of the project.
    const all = moved.length > 0 && !this.isLarge();
    (all ? this.items.tests() : moved).forEach((test) => this.due.add(test));
  }

  private isLarge(): boolean {
    return this.items.entries.size > largeSuite;
  }

  private giveDue(): void {
    for (const test of this.due) {
      this.give(test);
    }
  }

  private give(test: Entry): void {
    if (this.items.entries.get(test.item.id) !== test) {
      this.due.delete(test);
      return;
    }
    const { run, given } = this.open ?? this.start();
    if (given.has(test)) {
      return;
    }
    const { item, shown } = test;
    const duration = this.isLarge() && (item.milliseconds ?? 0) < slowTest ? undefined : item.milliseconds;
    if (item.state === 'passed') {
      run.passed(shown, duration);
    } else if (item.state === 'skipped') {
      run.skipped(shown);
    } else {
      run[item.state === 'error' ? 'errored' : 'failed'](shown, messages(item), duration);
    }
    given.add(test);
    this.due.delete(test);
    this.told.set(test, { identity: identity(item), line: item.failure?.line, outdated: false });
  }

  private markOutdated(): void {
    const lines = this.items.labelOutdated();
    let any = false;
    for (const test of this.items.entries.values()) {
      const told = test.item.outdated ? this.told.get(test) : undefined;
      if (told && !told.outdated) {
        any = told.outdated = true;
      }
    }
    if (any) {
      this.controller.invalidateTestResults(lines);
    }
  }
}
