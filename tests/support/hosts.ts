import path from 'node:path';
import fs from 'fs-extra';
import { beforeEach, describe, onTestFinished } from 'vitest';
import { obstacles } from '../../build/adapter/harness/real/steps.ts';
import type { ScriptedSession } from '../../build/adapter/harness/real/types.ts';
import { hosts } from '../../build/hosts/index.ts';
import { installHost } from '../../build/testing/real/install.ts';
import { isolationProblem, type SandboxOptions } from '../../build/testing/real/sandbox.ts';
import { openWorkspace } from '../../build/testing/real/workspace.ts';
import { hostsWhere } from './host-lists.ts';
import { isInSample, RUNS_EVERY_TEST } from './host-sample.ts';
import { atWantedVersion } from './newest.ts';

/** The hosts that can be run. */
export const HOST_NAMES = hostsWhere(({ unverified }) => !unverified);

export const drivers = Object.fromEntries(
  await Promise.all(HOST_NAMES.map(async (name) => [name, (await hosts[name].harness()).driver])),
);

/** The hosts whose driver can play this session. */
export const hostsThatCanPlay = (session) => HOST_NAMES.filter((name) => !obstacles(drivers[name], session).length);

const problem = await isolationProblem();
if (problem && process.env.CI === 'true') throw new Error(problem);
if (problem) process.stderr.write(`\nSKIPPING EVERY REAL-HOST TEST. ${problem}\n\n`);
else if (!RUNS_EVERY_TEST)
  process.stderr.write('\nSKIPPING THE REAL-HOST TESTS OUTSIDE THE SAMPLE. HOOKWRIGHT_TEST_ALL=1 runs them all.\n\n');

/** `describe`, skipped where hosts cannot be isolated. */
export const describeIsolated = describe.skipIf(problem);

/**
 * One suite per host; `-t claude` picks one. A test that several hosts share runs only on those whose sample has it.
 * A suite for one host alone runs whole.
 */
export function describeHosts(names: readonly string[], title: string, suite: (host: string) => void) {
  for (const name of names.filter((each) => HOST_NAMES.includes(each))) {
    describeIsolated(`${name}: ${title}`, () => {
      if (names.length > 1) beforeEach(({ task, skip }) => skip(!isInSample(name, `${title} > ${task.name}`)));
      suite(name);
    });
  }
}

export const pinnedHost = (name: string) =>
  installHost(atWantedVersion(drivers[name]), (folder) => process.stderr.write(`Installing ${name} into ${folder}\n`));

/** A time limit is only there to end a host that hangs, so it is long enough for a busy machine. */
const PATIENCE_MS = 240_000;

/** A workspace on the pinned host, closed when the test ends. Every path in it has a space, a quote and `$`. */
export async function openHost(name: string, options: SandboxOptions = {}) {
  const workspace = await openWorkspace(await pinnedHost(name), { name: "App Support o'x $y", ...options });
  onTestFinished(workspace.close);
  const patient = (more) => ({ timeoutMs: PATIENCE_MS, ...more });
  return {
    ...workspace,
    run: (args, more?) => workspace.run(args, patient(more)),
    exec: (command, more?) => workspace.exec(command, patient(more)),
    session: (session) => workspace.session(patient(session)),
  };
}

/** Qwen Code cannot read a git remote's URL that has a space, as one that is mapped into the workspace would. */
export const forGitInstalls = (host: string) => (host === 'qwen' ? { name: "o'x$y" } : {});

/** One session. The result also has the workspace's `project`, `home` and `session`, to look at or go on with. */
export async function runOnHost(name: string, session: ScriptedSession, options: SandboxOptions = {}) {
  const readable = [...(session.plugins ?? []), ...(options.readable ?? [])];
  const workspace = await openHost(name, { ...options, readable });
  return { ...workspace, ...(await workspace.session(session)) };
}

/** The lines that hooks have appended to a file. */
export function loggedLines(folder: string, name: string): string[] {
  const file = path.join(folder, name);
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n') : [];
}

/** Copies a built plugin into the workspace, where the host can see it, and returns the copy. */
export function copyPlugin({ root }: { root: string }, project, host: string, name = 'acme'): string {
  const copy = path.join(root, name);
  fs.copySync(project.path(`dist/${host}/${name}`), copy);
  return copy;
}

/** A handler's expression that appends a line to `~/fired`. `text` is code too. */
export const logLine = (text: string) =>
  `require('node:fs').appendFileSync(process.env.HOME + '/fired', ${text} + '\\n')`;

export const bash = (command: string) => ({ tool: 'Bash', input: { command } }) as const;
