import fs from 'node:fs';
import path from 'node:path';
import { CHANNEL } from '../../model/launch.ts';
import { send } from './io.ts';
import { openProgressFile, type ProgressFile, readProgressFile, removeProgressFile } from './progress-file.ts';

/** Making and removing a progress file costs about as much as this many writes to the launcher. */
const QUIET_WRITES_BEFORE_FILE = 16;

/**
 * The dispatcher's notes on one event, which the launcher holds. If a hook ends the process, a new one is given the
 * notes and goes through the same steps, taking each finished step's value from them. So nothing runs twice, and no
 * answer is lost. Each line is a word and a value:
 *
 *   start TIME           a process began
 *   payload JSON         what the host sent
 *   begin [STEP, HOOK]   a hook is about to run
 *   step [STEP, VALUE]   a step finished
 *   file PATH            more `begin` and `step` lines are in this progress file
 *   fault TEXT           the dispatcher itself threw
 *   exit STATUS          how the process ended, added by the launcher
 *   done                 the reply is out
 */
export interface Journal {
  /** When the first process began. */
  startedAt: number;
  /** The host's payload, if an earlier process got as far as reading it. */
  payload?: string;
  /** The values of the steps that are finished. */
  values: Map<number, unknown>;
  /** The steps whose hook was running when its process ended. */
  deaths: Map<number, Death>;
  /** Why each of the last processes ended, as far back as they got no further than the one before. */
  stalls: string[];
  nextStep(): number;
  /** Says at once that a step's hook is running. */
  begin(step: number, hook: Begun): void;
  /** Adds a finished step. It is sent with the next `begin` or `flush`. */
  record(step: number, value: unknown): void;
  flush(): void;
  /** Does something that has an effect, unless an earlier process did. */
  once<T>(work: () => T): T;
  /** For when the reply is out, and no process will need the journal again. */
  close(): void;
}

/** A hook that has begun: when its time is up, and the mark that its children carry. */
export interface Begun {
  until: number;
  mark: string;
  /** A deny that it has given, while its work goes on. */
  deny?: string;
}

export interface Death extends Begun {
  cause: string;
}

type History = Pick<Journal, 'startedAt' | 'payload' | 'values' | 'deaths' | 'stalls'>;

/** `folder` is where a progress file may be made. */
export function openJournal(resumed: boolean, folder?: string): Journal {
  const history: History = { startedAt: Date.now(), values: new Map(), deaths: new Map(), stalls: [] };
  send(CHANNEL.journal, `start ${history.startedAt}\n`);
  const files: string[] = [];
  if (resumed) readHistory(withFiles(fs.readFileSync(0, 'utf8'), files), history);
  let steps = 0;
  let unsent = '';
  /** Whether the unsent lines hold only steps and times. */
  let isQuiet = true;
  let quietWrites = 0;
  let file: ProgressFile | undefined;

  function progressFile(): ProgressFile | undefined {
    if (++quietWrites !== QUIET_WRITES_BEFORE_FILE || !folder) return file;
    file = openProgressFile(path.resolve(folder, `progress-${process.pid}`));
    if (!file) return undefined;
    files.push(file.path);
    send(CHANNEL.journal, `file ${JSON.stringify(file.path)}\n`);
    return file;
  }

  const journal: Journal = {
    ...history,
    nextStep: () => steps++,
    begin(step, hook) {
      unsent += `begin ${JSON.stringify([step, hook])}\n`;
      isQuiet &&= hook.deny === undefined;
      journal.flush();
    },
    record(step, value) {
      const text = JSON.stringify(value) ?? 'null';
      unsent += `step [${step},${text}]\n`;
      isQuiet &&= text === '{}' || text === 'null';
    },
    flush() {
      if (unsent && !(isQuiet && progressFile()?.add(unsent))) send(CHANNEL.journal, unsent);
      unsent = '';
      isQuiet = true;
    },
    once<T>(work: () => T): T {
      const step = journal.nextStep();
      if (history.values.has(step)) return history.values.get(step) as T;
      const value = work();
      journal.record(step, value);
      return value;
    },
    close() {
      for (const each of files) removeProgressFile(each);
    },
  };
  return journal;
}

/** Puts each progress file's lines in the place of its name, and adds the name to `files`. */
function withFiles(text: string, files: string[]): string {
  return text.replace(/(?<=\n)file ("[^\n]*")(?=\n)/g, (_, quoted: string) => {
    const file: string = JSON.parse(quoted);
    files.push(file);
    return readProgressFile(file);
  });
}

function readHistory(text: string, history: History): void {
  const begun = new Map<number, Begun>();
  let progressed = false;
  let fault: string | undefined;
  for (const line of text.split('\n')) {
    const word = line.slice(0, line.indexOf(' '));
    const rest = line.slice(word.length + 1);
    if (word === 'start') {
      history.startedAt = Math.min(history.startedAt, Number(rest));
      progressed = false;
      fault = undefined;
    } else if (word === 'payload') history.payload = rest;
    else if (word === 'fault') fault = rest;
    else if (word === 'begin' || word === 'step') {
      const [step, value] = parseStep(rest);
      if (step === undefined) continue;
      progressed = true;
      history.stalls = [];
      if (word === 'begin') begun.set(step, value as Begun);
      else history.values.set(step, value ?? undefined);
    } else if (word === 'exit') {
      const cause = fault ?? describeExit(rest);
      for (const [step, hook] of begun) history.deaths.set(step, { ...hook, cause });
      begun.clear();
      if (!progressed) history.stalls.push(cause);
    }
  }
}

function parseStep(text: string): [number?, unknown?] {
  try {
    return JSON.parse(text);
  } catch {
    // The process ended in the middle of this line.
    return [];
  }
}

/** The status is a signal's name, or an exit code, in which a shell adds 128 to a signal's number. */
function describeExit(status: string): string {
  const { signals } = (require('node:os') as typeof import('node:os')).constants;
  // Node's own exit code for an abort, on Windows too.
  const named = status === '134' ? 'SIGABRT' : status;
  const [signal] = Object.entries(signals).find(([name, code]) => name === named || code + 128 === Number(named)) ?? [];
  if (signal === 'SIGABRT') return 'Node.js ran out of memory, or aborted (SIGABRT)';
  if (signal === 'SIGKILL') return 'Node.js was killed (SIGKILL), as happens when the system runs out of memory';
  return signal ? `Node.js crashed (${signal})` : `Node.js ended with exit code ${status}`;
}
