// Starts `generate --watch` in a project of `guardPlugin`, edits one handler a few times, and prints the median
// milliseconds from the write to the end of the build that it caused.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { hookwright } from './fixtures.ts';

const EDITS = 5;
const PAUSE_MS = 300;
const HANDLER = 'src-hooks/hooks/guard-50.ts';
const BUNDLE = 'dist/copilot/bench/hookwright/handlers/PreToolUse.cjs';

const [node = '', ...args] = hookwright('generate', '--watch', '--json');
const watcher = spawn(node, args, { stdio: ['ignore', 'pipe', 'inherit'] });
const reports = createInterface(watcher.stdout)[Symbol.asyncIterator]();

async function nextBuild(): Promise<void> {
  const { value } = await reports.next();
  if (!value || !JSON.parse(value).ok) throw new Error(`The build failed: ${value}`);
}

try {
  await nextBuild();
  const durations: number[] = [];
  while (durations.length < EDITS) {
    await sleep(PAUSE_MS);
    const reason = randomUUID();
    const edited = fs.readFileSync(HANDLER, 'utf8').replace(/deny: '.*'/, `deny: '${reason}'`);
    const start = performance.now();
    fs.writeFileSync(HANDLER, edited);
    do await nextBuild();
    while (!fs.readFileSync(BUNDLE, 'utf8').includes(reason));
    durations.push(performance.now() - start);
  }
  console.log(durations.sort((a, b) => a - b)[EDITS >> 1]);
} finally {
  watcher.kill();
}
