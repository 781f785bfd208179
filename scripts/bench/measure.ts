import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { sleep } from '../../build/util/builtins.ts';

export type Run = SpawnSyncReturns<string>;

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
function execute(
  { name, command: [program = '', ...args], cwd, env, input, prepare, isRight, reportedMs }: Row,
  home: string,
): number {
  prepare?.();
  const options = {
    cwd,
    input,
    env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...env },
    maxBuffer: 1 << 28,
  };
  sleep(SETTLE_MS);
  const start = performance.now();
  const run = spawnSync(program, args, { ...options, encoding: 'utf8' });
  const ms = performance.now() - start;
  if (!isRight(run))
    throw new Error(
      `"${name}" gave a wrong answer (exit ${run.status}):\n${run.stdout?.slice(0, 500)}\n${run.stderr?.slice(0, 2000)}`,
    );
  return reportedMs?.(run) ?? ms;
}

/** A command is quicker after one that has warmed the same caches, so none may always follow the same row. */
const shuffled = (rows: Row[]): Row[] =>
  rows
    .map((row) => ({ row, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ row }) => row);

/** Median milliseconds by row. Each round runs every row once, so drift hits all alike. */
export function measure(rows: Row[], rounds: number, home: string): Map<string, number> {
  const times = new Map(rows.map((row) => [row, [] as number[]]));
  for (let round = -1; round < rounds; round++) {
    for (const row of round < 0 ? rows : shuffled(rows)) {
      // The floor is short and every ratio rests on it, so it gets more samples where rounds are few.
      for (let again = row.name === FLOOR && rounds < 20 ? 9 : 1; again > 0; again--) {
        const ms = execute(row, home);
        if (round >= 0) times.get(row)?.push(ms);
      }
    }
  }
  return new Map([...times].map(([row, list]) => [row.name, list.sort((a, b) => a - b)[list.length >> 1] ?? 0]));
}
