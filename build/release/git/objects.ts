import { spawn, spawnSync } from 'node:child_process';
import { error, HookwrightError } from '../../model/diagnostic.ts';

// A push of several commits would otherwise hold every version of a large file.
const MAX_KEPT_BYTES = 1 << 20;
const CAT_FILE = ['--no-replace-objects', 'cat-file', '--batch'];

export interface GitObject {
  id: string;
  content: Buffer;
}

export interface Objects {
  /** The object by any name that git takes, with no filter or line-ending rule applied. Undefined if there is none. */
  read(name: string): Promise<GitObject | undefined>;
  /** The same for a caller that cannot wait. Each call starts git. */
  readNow(names: string[]): (GitObject | undefined)[];
  close(): void;
}

/** One git process that answers any number of reads, in order. */
export function openObjects(cwd: string, env: NodeJS.ProcessEnv): Objects {
  const child = spawn('git', CAT_FILE, { cwd, env });
  // By number, and dropped once answered, since a promise holds on to its object.
  const waiting = new Map<number, { resolve(found?: GitObject): void; reject(cause: Error): void }>();
  let [sent, answered] = [0, 0];
  let stderr = '';
  let failure: Error | undefined;

  child.stdout.on(
    'data',
    batchReader((found) => {
      waiting.get(answered)?.resolve(found);
      waiting.delete(answered++);
    }),
  );
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const fail = (why: string) => {
    failure ??= unreadable(why);
    for (const each of waiting.values()) each.reject(failure);
  };
  child.on('error', ({ message }) => fail(message)).on('close', () => fail(stderr));
  child.stdin.on('error', () => {});

  const ask = (name: string) =>
    new Promise<GitObject | undefined>((resolve, reject) => {
      if (failure) return reject(failure);
      if (/[\r\n\0]/.test(name)) return resolve(undefined);
      waiting.set(sent++, { resolve, reject });
      // Reads that are asked for together go out in one write.
      if (!child.stdin.writableCorked) {
        child.stdin.cork();
        process.nextTick(() => child.stdin.uncork());
      }
      child.stdin.write(`${name}\n`);
    });
  // Hosts, and commits, share most of their folders.
  const asked = new Map<string, ReturnType<typeof ask>>();
  return {
    read(name) {
      const known = asked.get(name);
      if (known) return known;
      const answer = ask(name).then((found) => {
        if (found && found.content.length > MAX_KEPT_BYTES) asked.delete(name);
        return found;
      });
      asked.set(name, answer);
      return answer;
    },
    readNow(names) {
      const input = names.map((name) => `${name}\n`).join('');
      const run = spawnSync('git', CAT_FILE, { cwd, env, input, maxBuffer: Number.POSITIVE_INFINITY });
      if (run.status !== 0) throw unreadable(run.error?.message ?? run.stderr.toString());
      const objects: (GitObject | undefined)[] = [];
      batchReader((found) => objects.push(found))(run.stdout);
      return objects;
    },
    close() {
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      child.unref();
    },
  };
}

function unreadable(why: string): HookwrightError {
  const message = `git cannot read the repository: ${why.trim()}.`;
  return new HookwrightError([error('no-repository', message, 'Run this inside a git repository.')]);
}

/** Takes git's output in any chunks. Each answer is a header line, then the object and a newline if there is one. */
function batchReader(answer: (found?: GitObject) => void): (chunk: Buffer) => void {
  let header = '';
  let object: { id: string; bytes: Buffer; filled: number } | undefined;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      if (object) {
        const copied = chunk.copy(object.bytes, object.filled, at);
        at += copied;
        object.filled += copied;
        if (object.filled < object.bytes.length) return;
        answer({ id: object.id, content: object.bytes.subarray(0, -1) });
        object = undefined;
        continue;
      }
      const end = chunk.indexOf(10, at);
      header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
      if (end < 0) return;
      const [, id, size] = /^([0-9a-f]+) [a-z]+ (\d+)$/.exec(header) ?? [];
      if (id) object = { id, bytes: Buffer.allocUnsafe(Number(size) + 1), filled: 0 };
      else answer();
      header = '';
      at = end + 1;
    }
  };
}
