import { spawn } from 'node:child_process';
import { error, HookwrightError } from '../model/diagnostic.ts';

export interface GitObject {
  id: string;
  content: Buffer;
}

export interface Objects {
  /** The object by any name that git takes, with no filter or line-ending rule applied. Undefined if there is none. */
  read(name: string): Promise<GitObject | undefined>;
  close(): void;
}

/** One git process that answers any number of reads, in order. */
export function openObjects(cwd: string, env: NodeJS.ProcessEnv): Objects {
  const child = spawn('git', ['--no-replace-objects', 'cat-file', '--batch'], { cwd, env });
  const waiting: { resolve(found?: GitObject): void; reject(cause: Error): void }[] = [];
  let answered = 0;
  let chunks: Buffer[] = [];
  let lacking = 0;
  let stderr = '';
  let failure: Error | undefined;

  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    lacking -= chunk.length;
    if (lacking > 0) return;
    let rest = Buffer.concat(chunks);
    for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
      const [, id, size] = /^([0-9a-f]+) [a-z]+ (\d+)$/.exec(rest.toString('latin1', 0, end)) ?? [];
      const next = id ? end + Number(size) + 2 : end + 1;
      lacking = next - rest.length;
      if (lacking > 0) break;
      waiting[answered++]?.resolve(id ? { id, content: rest.subarray(end + 1, next - 1) } : undefined);
      rest = rest.subarray(next);
    }
    chunks = [rest];
  });
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const fail = (why: string) => {
    const message = `git cannot read the repository: ${why.trim()}.`;
    failure ??= new HookwrightError([error('no-repository', message, 'Run this inside a git repository.')]);
    for (const each of waiting.slice(answered)) each.reject(failure);
  };
  child.on('error', ({ message }) => fail(message)).on('close', () => fail(stderr));
  child.stdin.on('error', () => {});

  const ask = (name: string) =>
    new Promise<GitObject | undefined>((resolve, reject) => {
      if (failure) return reject(failure);
      if (/[\r\n\0]/.test(name)) return resolve(undefined);
      waiting.push({ resolve, reject });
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
      if (!asked.has(name)) asked.set(name, ask(name));
      return asked.get(name) as ReturnType<typeof ask>;
    },
    close() {
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      child.unref();
    },
  };
}
