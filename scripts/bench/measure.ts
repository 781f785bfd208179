import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** What timer.mjs is asked to run. */
export interface Request {
  program: string;
  args: string[];
  options: { cwd?: string; input?: string; env: NodeJS.ProcessEnv };
}

/** Its answer. */
export interface Run {
  ms: number;
  status: number | null;
  stdout: string;
  stderr: string;
}

/** At most `ms`, or `ratio` times the row named `of` or else the empty Node start, on top of the row named `over`. */
export interface Target {
  ratio?: number;
  ms?: number;
  of?: string;
  over?: string;
}

export interface Row {
  name: string;
  command: string[];
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  /** Runs before each round, untimed. */
  prepare?(): void;
  /** A quick wrong answer is no result. */
  isRight(run: Run): boolean;
  /** For work inside a process that keeps running: the time that the command has measured itself. */
  reportedMs?(run: Run): number;
  target?: Target;
}

export interface Suite {
  name: string;
  rounds: number;
  rows(scratch: string): Promise<Row[]> | Row[];
}

export const FLOOR = 'empty Node start (F)';
/** A hook answers before its Node has exited, and that exit must not be charged to the next row. */
const SETTLE_MS = 10;

/** Nothing is inherited: NODE_EXTRA_CA_CERTS alone nearly triples Node's start, which would flatter every ratio. */
async function execute(
  { name, command: [program = '', ...args], cwd, env, input, prepare, isRight, reportedMs }: Row,
  home: string,
  timer: ChildProcess,
): Promise<number> {
  prepare?.();
  const options = { cwd, input, env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...env } };
  await sleep(SETTLE_MS);
  timer.send({ program, args, options } satisfies Request);
  const [run] = (await once(timer, 'message')) as [Run];
  if (!isRight(run))
    throw new Error(
      `"${name}" gave a wrong answer (exit ${run.status}):\n${run.stdout?.slice(0, 500)}\n${run.stderr?.slice(0, 2000)}`,
    );
  return reportedMs?.(run) ?? run.ms;
}

/** A command is quicker after one that has warmed the same caches, so none may always follow the same row. */
const shuffled = (rows: Row[]): Row[] =>
  rows
    .map((row) => ({ row, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ row }) => row);

/** Median milliseconds by row. Each round runs every row once, so drift hits all alike. */
export async function measure(rows: Row[], rounds: number, home: string): Promise<Map<string, number>> {
  const timer = fork(new URL('timer.mjs', import.meta.url), { execArgv: [], env: {} });
  const times = new Map(rows.map((row) => [row, [] as number[]]));
  for (let round = -1; round < rounds; round++) {
    for (const row of round < 0 ? rows : shuffled(rows)) {
      // The floor is short and every ratio rests on it, so it gets more samples where rounds are few.
      for (let again = row.name === FLOOR && rounds < 20 ? 9 : 1; again > 0; again--) {
        const ms = await execute(row, home, timer);
        if (round >= 0) times.get(row)?.push(ms);
      }
    }
  }
  timer.disconnect();
  return new Map([...times].map(([row, list]) => [row.name, list.sort((a, b) => a - b)[list.length >> 1] ?? 0]));
}
