import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hostsWhere } from '../support/host-lists.ts';
import { outline, readerOf, sampleLines } from './support.ts';

const CONVERTED = hostsWhere(({ spec, unverified }) => !spec.direct && !unverified);

const linesOf = (file) => fs.readFileSync(file, 'utf8').split('\n').slice(0, -1).map(JSON.parse);
const contentsOf = (file) => linesOf(file).map(({ message }) => message.content);
const copyOfSample = (host) => readerOf(host, sampleLines(host).join('')).copy();

test.each(CONVERTED)("the copy of %s's transcript is in Claude's format, and private", (host) => {
  const reader = readerOf(host, sampleLines(host).join(''));
  const copy = reader.copy();
  expect(outline(readerOf('claude', fs.readFileSync(copy, 'utf8')).open())).toEqual(outline(reader.open()));
  expect([path.basename(copy), fs.statSync(copy).mode & 0o077]).toEqual(['one.jsonl', 0]);

  const lines = linesOf(copy);
  expect(lines.map(({ parentUuid }) => parentUuid)).toEqual([null, ...lines.slice(0, -1).map(({ uuid }) => uuid)]);
  expect(lines[0]).toMatchObject({ type: 'user', sessionId: 'one', message: { role: 'user', content: 'First' } });
  // Qwen Code does not write down the reason for a refused stop.
  const feedback = host === 'qwen' ? [] : [{ message: { content: 'Stop hook feedback:\n[acme/stop] Run the tests.' } }];
  expect(lines.filter(({ isMeta }) => isMeta)).toMatchObject(feedback);
  // In the samples each block is a reply of its own.
  const replies = lines.filter(({ type }) => type === 'assistant').map(({ message }) => message);
  expect(new Set(replies.map(({ id }) => id)).size).toBe(replies.length);
  // Droid's transcript has no token counts.
  expect(replies.filter(({ model, usage }) => !model || (host !== 'droid' && !usage.input_tokens))).toEqual([]);
  expect(replies.at(-1)).toMatchObject({ role: 'assistant', content: [{ type: 'text', text: 'Four.' }] });
});

test.each(CONVERTED)('on %s a copy that grows with each hook equals one that is made at the end', (host) => {
  const reader = readerOf(host);
  expect(linesOf(reader.copy())).toEqual([]);
  for (const line of sampleLines(host)) {
    fs.appendFileSync(reader.file, line.slice(0, 20));
    // Gemini writes the messages that a compaction keeps in one go, with no hook between them.
    if (host !== 'gemini' || /"\$set"|"toolCalls"/.test(line)) reader.copy();
    fs.appendFileSync(reader.file, line.slice(20));
  }
  expect(contentsOf(reader.copy())).toEqual(contentsOf(copyOfSample(host)));
});

test('a copy is only added to, unless the host has rewritten its file or the copy is damaged', () => {
  const sample = sampleLines('pi');
  const reader = readerOf('pi', sample.slice(0, -1).join(''));
  const copy = reader.copy();
  const before = fs.readFileSync(copy, 'utf8');
  const whole = contentsOf(copyOfSample('pi'));

  fs.appendFileSync(copy, '{"left by":"a killed hook');
  fs.appendFileSync(reader.file, sample.at(-1));
  expect(contentsOf(reader.copy())).toEqual(whole);
  // Each conversion gives a line a new uuid.
  expect(fs.readFileSync(copy, 'utf8').startsWith(before)).toBe(true);

  for (const damage of [() => fs.truncateSync(copy, 10), () => fs.writeFileSync(`${copy}.progress`, '{')]) {
    damage();
    expect(contentsOf(reader.copy())).toEqual(whole);
  }
  fs.writeFileSync(reader.file, sample.join('').replace('"First"', '"Another prompt"'));
  expect(contentsOf(reader.copy())).toEqual(['Another prompt', ...whole.slice(1)]);
});

test('hooks that run at once make one copy', async () => {
  const { module, source, copies } = readerOf('pi', sampleLines('pi').join('').repeat(200));
  const code = `const [module, source, dir] = process.argv.slice(1);
    console.log(require(module).claudeTranscriptFile(JSON.parse(source), dir));`;
  const run = () => promisify(execFile)(process.execPath, ['-e', code, module, JSON.stringify(source), copies]);
  const [{ stdout }] = await Promise.all([run(), run(), run(), run()]);
  const lines = linesOf(stdout.trim());
  expect(lines.filter(({ message }) => message.content === 'First')).toHaveLength(200);
  expect(lines.filter(({ parentUuid }) => parentUuid === null)).toHaveLength(1);
});
