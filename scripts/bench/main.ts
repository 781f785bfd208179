// npm run bench [suite…]. Prints a Markdown table, and exits 1 if a row misses its target.
import os from 'node:os';
import path from 'node:path';
import fs from 'fs-extra';
import { builds, scale } from './builds.ts';
import { calls } from './calls.ts';
import { commands } from './commands.ts';
import { extensions } from './extensions.ts';
import { features } from './features.ts';
import { writeFiles } from './fixtures.ts';
import { guards } from './guards.ts';
import { FLOOR, measure, type Row, type Target } from './measure.ts';
import { transcripts } from './transcripts.ts';

const SUITES = [calls, extensions, features, guards, transcripts, builds, commands, scale];
const wanted = process.argv.slice(2);
const unknown = wanted.filter((name) => !SUITES.some((suite) => suite.name === name));
if (unknown.length)
  throw new Error(`No suite is named ${unknown}. There are: ${SUITES.map((suite) => suite.name).join(', ')}.`);

console.log(`Node ${process.version}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model}`);
for (const suite of SUITES.filter(({ name }) => !wanted.length || wanted.includes(name))) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hookwright-bench-'));
  try {
    const empty = path.join(writeFiles(scratch, { 'empty.cjs': '' }), 'empty.cjs');
    const floor: Row = { name: FLOOR, command: [process.execPath, empty], isRight: ({ status }) => status === 0 };
    const rows = [floor, ...(await suite.rows(scratch))];
    const medians = await measure(rows, suite.rounds, scratch);
    const time = (name?: string) => (name && medians.get(name)) || 0;

    console.log(`\n| ${suite.name}: median of ${suite.rounds} | ms | F | Target |\n| --- | --: | --: | --- |`);
    for (const { name, target } of rows) {
      const verdict = target ? judge(time(name), target, time) : '';
      console.log(`| ${name} | ${time(name).toFixed(1)} | ${(time(name) / time(FLOOR)).toFixed(2)} | ${verdict} |`);
    }
  } finally {
    fs.removeSync(scratch);
  }
}

function judge(total: number, { ratio = 0, ms, of, over }: Target, time: (name?: string) => number): string {
  const own = total - time(over);
  const met = own <= (ms ?? ratio * time(of ?? FLOOR));
  if (!met) process.exitCode = 1;
  const times = own / time(of ?? FLOOR);
  const verdict = (goal: string, got?: string) => `${goal}: ${met ? 'met' : 'MISSED'}${got ? ` (${got})` : ''}`;
  if (ms) return verdict(`adds ${ms} ms`, own.toFixed(1));
  if (over) return verdict(`adds ${ratio} F`, times.toFixed(2));
  if (!of) return verdict(`${ratio} F`);
  return ratio < 1
    ? verdict(`${Math.round(10 / ratio) / 10}x the speed of ${of.split(/[: ]/)[0]}`, (1 / times).toFixed(1))
    : verdict(`${ratio}x a tenth`, times.toFixed(1));
}
