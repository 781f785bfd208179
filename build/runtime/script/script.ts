import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import { MAX_OUTPUT_BYTES } from '../../model/protocol.ts';
import { childProcess } from '../../util/builtins.ts';
import { spawnable } from '../../util/windows-programs.ts';
import { describe, type HookCall, type HookOutcome, timedOut } from '../dispatch/outcome.ts';
import type { DispatchSession } from '../dispatch/session.ts';
import { readAnswer } from './answer.ts';
import { withEnvFile } from './env-file.ts';
import { killTree } from './kill.ts';
import { commandLine } from './launch.ts';
import { unnamedFile } from './unnamed-file.ts';
import { type World, worldOf } from './world.ts';

// After the script has exited, a child that it left holding the pipes is not waited for.
const LINGER_MS = 50;
/** Each script that still runs, and its mark. */
const running = new Map<ChildProcess, string>();
/** Pipes that were read to their end. Node is slow to close its first, so that is left to the next script or to the exit. */
const spentPipes: Socket[] = [];
let watchingSignals = false;

/** Runs a script or shell line as Claude would: its payload on stdin, its variables, and the session's folder. */
export async function runScript(
  session: DispatchSession,
  call: HookCall,
  limitMs: number,
  mark: string,
): Promise<HookOutcome> {
  let world: World;
  try {
    world = worldOf(session, call, mark);
  } catch (cause) {
    return { broken: describe(cause) };
  }
  const outcome = await runProgram(session, call, world, limitMs, mark);
  return world.envFile ? withEnvFile(outcome, world.envFile, world.env) : outcome;
}

function runProgram(
  session: DispatchSession,
  call: HookCall,
  { payload, env, dialect }: World,
  limitMs: number,
  mark: string,
): Promise<HookOutcome> {
  return new Promise((resolve) => {
    const { action } = call.hook;
    passSignalsOn();
    let child: ChildProcess;
    let stdin: number | undefined;
    try {
      const [name = '', ...words] = commandLine(action, env);
      const { program, args, options } = spawnable(name, words, env);
      // A session of its own, so that its `kill 0` spares the host. That costs it the terminal.
      const detached = process.platform !== 'win32' && !('terminal' in action);
      stdin = inputFile(env.CLAUDE_PLUGIN_DATA, payload);
      child = childProcess().spawn(program, args, {
        ...options,
        detached,
        windowsHide: true,
        stdio: [stdin ?? 'pipe', 'pipe', 'pipe'],
      });
    } catch (cause) {
      return resolve({ broken: describe(cause) });
    } finally {
      if (stdin !== undefined) fs.closeSync(stdin);
    }

    running.set(child, mark);
    for (const pipe of spentPipes.splice(0)) pipe.destroy();

    const output: [Buffer[], Buffer[]] = [[], []];
    let size = 0;
    const finish = (outcome: () => HookOutcome) => {
      if (!running.delete(child)) return;
      clearTimeout(timer);
      // A child that it left holding the pipes must not look like a later handler's work.
      for (const stream of child.stdio) (stream as Partial<Socket> | null)?.unref?.();
      child.unref();
      resolve(Promise.resolve().then(outcome));
    };
    const abandon = (outcome: HookOutcome) =>
      finish(() => {
        killTree(mark, child.pid);
        return outcome;
      });
    const read = () =>
      finish(() => {
        const [stdout = '', stderr = ''] = output.map(textOf);
        const outcome = readAnswer({ code: child.exitCode, stdout, stderr }, call, session, dialect);
        return process.env.HOOKWRIGHT_TRACE && child.exitCode === 0 && stderr ? { ...outcome, stderr } : outcome;
      });
    let timer = setTimeout(() => abandon(timedOut(limitMs)), limitMs);

    // The exit and the end of both pipes. 'close' says the same, but only once the pipes are torn down.
    let awaited = 3;
    const arrive = () => --awaited === 0 && read();
    for (const [index, pipe] of ([child.stdout, child.stderr] as (Socket | undefined)[]).entries()) {
      // A child that could not be started may have none.
      if (!pipe) continue;
      pipe.allowHalfOpen = true;
      pipe.on('end', () => {
        spentPipes.push(pipe);
        arrive();
      });
      pipe.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_OUTPUT_BYTES) abandon({ error: `printed more than ${MAX_OUTPUT_BYTES >> 20} MB` });
        else output[index]?.push(chunk);
      });
    }
    child.on('error', (cause) => finish(() => ({ broken: describe(cause) })));
    child.on('exit', () => {
      clearTimeout(timer);
      arrive();
      // The immediate lets the loop poll the pipes once more, however late the timer is.
      if (running.has(child)) timer = setTimeout(() => setImmediate(read), LINGER_MS);
    });
    // A script need not read its input.
    child.stdin?.on('error', () => {}).end(payload);
  });
}

/** An answer nearly always comes in one piece, and the first call of `Buffer.concat` is slow. */
const textOf = (chunks: Buffer[]) => (chunks.length > 1 ? Buffer.concat(chunks) : (chunks[0] ?? '')).toString();

/**
 * Node's pipes are sockets, which a script cannot open as /dev/stdin, and it would wait while they are set up.
 * Undefined if the disk is full or read-only, and on Windows, which has no /dev/stdin.
 */
function inputFile(dir: string, text: string): number | undefined {
  try {
    return process.platform === 'win32' ? undefined : unnamedFile(dir, text);
  } catch {
    return undefined;
  }
}

/** A script has left our process group, so the host's signal has to be passed on. */
function passSignalsOn(): void {
  if (watchingSignals) return;
  watchingSignals = true;
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) {
    process.once(signal, () => {
      for (const [{ pid }, each] of running) killTree(each, pid);
      process.kill(process.pid, signal);
    });
  }
}
