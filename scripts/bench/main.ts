// npm run bench [suite…]. Prints a Markdown table, and exits 1 if a row misses its target.
import os from 'node:os';
import path from 'node:path';
import fs from 'fs-extra';
import { builds, scale } from './builds.ts';
import { calls } from './calls.ts';
import { writeFiles } from './fixtures.ts';
import { FLOOR, measure, type Row } from './measure.ts';

const SUITES = [calls, builds, scale];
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
    const medians = measure(rows, suite.rounds, scratch);
    const ratioOf = (name: string, of = FLOOR) => (medians.get(name) ?? 0) / (medians.get(of) ?? 0);

    console.log(`\n| ${suite.name}: median of ${suite.rounds} | ms | F | Target |\n| --- | --: | --: | --- |`);
    for (const { name, target } of rows) {
      const ratio = ratioOf(name, target?.of);
      const missed = target && ratio > target.ratio;
      const against = !target?.of
        ? `${target?.ratio} F`
        : target.ratio < 1
          ? `${(1 / ratio).toFixed(1)}x rulesync's speed; ${1 / target.ratio}x`
          : `${ratio.toFixed(1)}x a tenth; ${target.ratio}x`;
      console.log(
        `| ${name} | ${medians.get(name)?.toFixed(1)} | ${ratioOf(name).toFixed(2)} | ${target ? `${against}: ${missed ? 'MISSED' : 'met'}` : ''} |`,
      );
      if (missed) process.exitCode = 1;
    }
  } finally {
    fs.removeSync(scratch);
  }
}
