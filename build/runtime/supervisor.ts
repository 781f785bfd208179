import type { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { CHANNEL } from '../model/launch.ts';
import { hideNodeVariables } from '../util/node-variables.ts';

export interface Supervised {
  spawn: typeof spawn;
  /** Node, the path of start.cjs, and the entry's key. */
  command: [string, string, string];
  /** The host's payload. Without it, the dispatcher reads this process's own stdin. */
  payload?: string;
  /** What an earlier dispatcher had done when it ended. */
  journal?: string;
  cwd?: string;
  /** Default: this process's variables. */
  env?: NodeJS.ProcessEnv;
  /** How long a dispatcher may take before it has set a limit of its own. */
  limitMs?: number;
  /** The entry's handlers use no network, so Node need not load the user's certificates. */
  offline?: boolean;
}

// The dispatcher gives up by itself after two such attempts, and the third is for saying so.
const MAX_STALLED_ATTEMPTS = 3;

/**
 * Runs dispatchers, each going on where the last one ended, until one replies. Undefined if none can.
 * The POSIX launcher makes the first attempt itself, to spare a Node start, and comes here only if that one ends early.
 */
export async function supervise(job: Supervised): Promise<string | undefined> {
  let journal = job.journal ?? '';
  let keepOptions = true;
  for (let stalled = 0; stalled < MAX_STALLED_ATTEMPTS; ) {
    const { reply, added } = await attempt({ ...job, journal }, keepOptions);
    if (added.includes('\ndone')) return reply;
    if (added.startsWith('start')) {
      journal += `${added}\n`;
      stalled = /\n(begin|step) /.test(added) ? 0 : stalled + 1;
    } else if (keepOptions) keepOptions = false;
    else break;
  }
  return undefined;
}

function attempt(job: Supervised, keepOptions: boolean): Promise<{ reply: string; added: string }> {
  const [node, ...args] = job.command;
  const input = job.journal || job.payload;
  const child = job.spawn(node, job.journal ? [...args, '--resume'] : args, {
    cwd: job.cwd,
    env: hideNodeVariables({ keepOptions, offline: job.offline, from: job.env }),
    stdio: [input === undefined ? 'inherit' : 'pipe', 'ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    windowsHide: true,
  });
  // A program that could not be started has no pipes on Bun.
  if (child.pid === undefined)
    return new Promise((resolve) => child.on('error', () => resolve({ reply: '', added: '' })));
  child.stdin?.on('error', () => {}).end(input);
  const channel = (descriptor: number) => (child.stdio.at(descriptor) as Readable).setEncoding('utf8');

  let timer: NodeJS.Timeout | undefined;
  const killAfter = (ms: number) => {
    clearTimeout(timer);
    timer = setTimeout(() => child.kill('SIGKILL'), ms).unref();
  };
  if (job.limitMs) killAfter(job.limitMs);

  const ending = new Promise<string>((resolve) => {
    child.on('error', () => resolve(''));
    child.on('exit', (code, signal) => {
      clearTimeout(timer);
      resolve(`\nexit ${signal ?? code}`);
    });
    channel(CHANNEL.control)
      .on('error', () => {})
      .on('data', (lines: string) => {
        for (const [, seconds] of lines.matchAll(/^limit (\d+)/gm)) killAfter(Number(seconds) * 1000);
        if (!lines.includes('release')) return;
        // What it still has to finish must not keep this process alive.
        child.unref();
        clearTimeout(timer);
        resolve('');
      });
  });
  return Promise.all([readAll(channel(CHANNEL.reply)), readAll(channel(CHANNEL.journal)), ending]).then(
    ([reply, added, exit]) => ({ reply, added: added + exit }),
  );
}

function readAll(stream: Readable): Promise<string> {
  let text = '';
  return new Promise((resolve) => {
    stream.on('data', (chunk: string) => {
      text += chunk;
    });
    for (const event of ['end', 'close', 'error']) stream.on(event, () => resolve(text));
  });
}
