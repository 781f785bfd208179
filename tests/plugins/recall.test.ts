import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import briefing from '../../src-hooks/memory/hooks/briefing.ts';
import recall from '../../src-hooks/memory/hooks/recall.ts';
import reflect from '../../src-hooks/memory/hooks/reflect.ts';
import { property } from '../../src-hooks/memory/src/front-matter.ts';
import { runs } from '../support/sampling.ts';
import { grade, readSet, recalledIn } from './grading.ts';
import { at, folder, openSession, transcript, useScratchHome, VAULT, write } from './support.ts';

useScratchHome();

const open = (project = 'shop', config = {}) => openSession('memory', folder(project), config);
const ask = async (prompt, project?) => recalledIn(await open(project).call('UserPromptSubmit', recall, { prompt }));

test.each([
  ['web-service', 1, 0],
  ['platform', 3, 0],
  // Some of this set's prompts repeat a phrase of a note on another subject, which words alone cannot tell apart.
  ['conversations', 0, 4],
])('on the %s set, misses at most %i prompts and gives at most %i a wrong note', async (name, misses, wrong) => {
  const { files, prompts } = readSet(name);
  folder(VAULT, files);
  const session = open();
  const { missed, noisy } = await grade(prompts, (prompt) => session.call('UserPromptSubmit', recall, { prompt }));
  expect(noisy.length, noisy.join('\n')).toBeLessThanOrEqual(wrong);
  expect(missed.length).toBeLessThanOrEqual(misses);
});

test('recalls no more notes than the setting allows', async () => {
  folder(VAULT, { 'a/Kafka lag.md': 'x', 'b/Kafka lag.md': 'x', 'c/Kafka lag.md': 'x' });
  const result = await open('shop', { recallNotes: 2 }).call('UserPromptSubmit', recall, { prompt: 'kafka lag' });
  expect(recalledIn(result)).toHaveLength(2);
});

test('says nothing with no vault', async () => {
  expect(await open().call('UserPromptSubmit', recall, { prompt: 'kafka lag' })).toBeUndefined();
});

test('picks up a new, edited, renamed and deleted note', async () => {
  const vault = folder(VAULT, { 'a.md': 'kafka consumer offsets' });
  utimesSync(`${vault}/a.md`, 1, 1);
  expect(await ask('kafka consumer offsets')).toEqual(['a']);
  write(vault, { 'a.md': 'redis eviction quirks!', 'sub/b.md': 'kafka consumer offsets' });
  utimesSync(`${vault}/a.md`, 1, 1);
  expect(await ask('kafka consumer offsets')).toEqual(['sub/b']);
  renameSync(`${vault}/a.md`, `${vault}/c.md`);
  expect(await ask('redis eviction quirks')).toEqual(['c']);
  rmSync(`${vault}/c.md`);
  expect(await ask('redis eviction quirks')).toEqual([]);
});

test('finds a note by two rare words of its text, when they are the whole prompt', async () => {
  folder(VAULT, { 'a.md': 'The kafka consumers are slow.' });
  expect(await ask('what about the kafka consumer?')).toEqual(['a']);
});

test.each([
  ['has a capital in mid-sentence', ['The boiler was mended by Marek.'], ['0']],
  ['speaks in a chat', ['marek: bleed the radiator'], ['0']],
  ['only ever starts a sentence', ['Marek mended the boiler.'], []],
  ['is also written in lower case', ['We asked Marek. The marek was cold.'], []],
  ['is in lower case in other notes', ['We asked Marek.', 'a marek'], []],
])('takes a word in lower case for a name, or not, if it %s', async (_, notes, wanted) => {
  folder(VAULT, Object.fromEntries(notes.map((text, number) => [`${number}.md`, text])));
  expect(await ask('what advice did marek offer yesterday')).toEqual(wanted);
});

test.each([0, 30, -3])('rebuilds a cache that was cut at byte %i', async (length) => {
  folder(VAULT, { 'Kafka lag.md': 'x' });
  await ask('kafka lag');
  const cache = at('data/memory/index-v4');
  truncateSync(cache, length < 0 ? readFileSync(cache).length + length : length);
  expect(await ask('kafka lag')).toEqual(['Kafka lag']);
});

test('replaces the cache of an earlier release', async () => {
  const vault = folder(VAULT, { 'Kafka lag.md': 'x' });
  folder('data/memory', { 'index-v2': `${JSON.stringify({ vault, bytes: 0, notes: [] })}\n` });
  expect(await ask('kafka lag')).toEqual(['Kafka lag']);
  expect(existsSync(at('data/memory/index-v2'))).toBe(false);
});

test('a vault too large for one prompt is finished by the next', async () => {
  folder(VAULT, { 'Kafka lag.md': 'x', 'Redis eviction.md': 'x' });
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 3000));
  const first = await ask('kafka lag, redis eviction');
  const second = await ask('kafka lag, redis eviction');
  clock.mockRestore();
  expect([first.length, second.length]).toEqual([1, 2]);
});

test.each([
  '---\nproject: shop\npinned: true\n---\nBody',
  '\ufeff---\r\nproject: shop\r\npinned: true\r\n---\r\nBody\r\n',
  '\n--- \nProject: "[[Shop]]" # mine\ntitle: not: yaml\npinned: yes\n---\nBody',
  '---\nprojects:\n  - other\n\n  # comment\n  - shop\npinned: "true"\n---\nBody',
  '---\n  project: shop\n  pinned: true\n---\nBody',
  '---\nproject: ｓｈｏｐ\npinned: true\n---\nBody',
])('keeps a note to its project: %j', async (text) => {
  folder(VAULT, { 'Kafka lag.md': text });
  expect((await open().call('SessionStart', briefing)).context).toMatch(/Pinned note \[\[Kafka lag\]\].*:\nBody$/);
  expect(await ask('kafka lag')).toEqual(['Kafka lag']);
  expect((await open('blog').call('SessionStart', briefing)).context).not.toContain('Kafka');
  expect(await ask('kafka lag', 'blog')).toEqual([]);
});

test.each([
  '---\n{pinned: true, project: shop}\n---',
  '---\nproject: #shop\npinned: true\n---',
  '---\nproject:\nshop\n---',
  '---\nproject:\nproject: shop\n---',
  '---\nproject shop\n---',
  '---\nproject = "shop"\n---',
  '---\npinned: true\n project: shop\n---',
  '---\nproject: shop\n  pinned: true\n---',
  '---\nproject: *shop\n---',
  '---\nproject: "?"\n---',
  '---\nproject: shop\n----',
  '---\nProject: shop',
  '--\nproject: shop\n---',
  '--- project: shop ---',
  '—\nProject: shop\n—',
  '+++\nproject = "shop"\n+++',
  '# Title\n\n---\nproject: shop\n---',
  '---\ntags: [a]\n---\n---\nproject: shop\n---',
  'project: shop',
])('withholds and reports a note whose project cannot be read: %j', async (start) => {
  folder(VAULT, { 'Kafka lag.md': `${start}\nBody` });
  const { context, message } = await open('blog').call('SessionStart', briefing);
  expect(message).toContain('Kafka lag.md: Its project cannot be read');
  expect(context).not.toContain('Kafka');
  expect(await ask('kafka lag', 'blog')).toEqual([]);
});

test.each([
  '---\nproject:\n---',
  '---\nprojects: []\n\ntags:\n  - project\n---',
  '---\n# project: shop\nproject_id: 7\nproject lead: Ann\ntags: [a, project]\n---',
  '# Minutes\nProject: Apollo\n\n---',
  '# Deploying\nproject: is a key of the file.',
  '# Front matter\n```\n---\nproject: shop\n---\n```',
])('gives every project a note that names none: %j', async (start) => {
  folder(VAULT, { 'Kafka lag.md': `${start}\nBody` });
  expect(await ask('kafka lag', 'blog')).toEqual(['Kafka lag']);
});

const utf16 = (start) => Buffer.from(`${start}---\nproject: blog\n---\nBody`, 'utf16le');
test.each([utf16('\ufeff'), utf16('\ufeff').swap16(), utf16('')])(
  'reports and withholds UTF-16 note %#',
  async (bytes) => {
    folder(VAULT, { 'Kafka lag.md': bytes });
    expect((await open().call('SessionStart', briefing)).message).toContain('Kafka lag.md is UTF-16');
    expect(await ask('kafka lag')).toEqual([]);
  },
);

test("a project's id is matched exactly, and never as another project's name", async () => {
  const id = /project: (.*?)`/.exec((await open().call('SessionStart', briefing)).context)[1];
  folder(VAULT, { 'Kafka lag.md': `---\nproject: ${id}\n---\nx` });
  expect(await ask('kafka lag')).toEqual(['Kafka lag']);
  expect(await ask('kafka lag', 'other/shop')).toEqual([]);
  expect(await ask('kafka lag', id)).toEqual([]);
});

test('after many saved edits, the cache finds only what the notes now say, and does not grow without end', async () => {
  const revise = (round) =>
    Array.from({ length: 60 }, (_, i) => [`${i}.md`, `# round${round} note${i} draft${round + 10}x${i}\n${filler}`]);
  const filler = Array.from({ length: 40 }, (_, i) => `filler${i}`).join(' ');
  const sizes = [];
  for (let round = 0; round < 6; round++) {
    folder(VAULT, { ...Object.fromEntries(revise(round)), 'Kafka lag.md': 'x' });
    expect(await ask(`round${round} note7`)).toEqual(['7']);
    expect(await ask(`draft${round + 10}x7`)).toEqual(['7']);
    expect(await ask(`draft${round + 9}x7`)).toEqual([]);
    sizes.push(readFileSync(at('data/memory/index-v4')).length);
  }
  expect(sizes[1]).toBeGreaterThan(sizes[0]);
  expect(Math.max(...sizes)).toBeLessThan(4 * sizes[0]);
});

test("another project's notes take no place from the one that this project may see", async () => {
  const hidden = Array.from({ length: 12 }, (_, i) => [`${i}/Kafka lag.md`, '---\nproject: blog\n---\nKafka lag']);
  folder(VAULT, { ...Object.fromEntries(hidden), 'Kafka lag.md': 'Add partitions, and then consumers.' });
  expect(await ask('kafka lag')).toEqual(['Kafka lag']);
});

test('reads properties as a YAML library writes them', () => {
  const text = fc.stringMatching(/^[a-cé1#:,'"[\]\\-]([a-c1 #:,'"[\]-]{0,8}[a-c1#:'"\]])?$/);
  const styles = fc.record({
    collectionStyle: fc.constantFrom('block', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
    indentSeq: fc.boolean(),
  });
  const agrees = (value, { collectionStyle, ...style }) => {
    const project =
      collectionStyle === 'flow' && Array.isArray(value)
        ? `project: ${stringify(value, { ...style, collectionStyle })}`
        : stringify({ project: value }, style);
    expect(property(`a:\n  project: x\n${project}z: 1\n`, 'project')).toEqual([value].flat());
  };
  fc.assert(fc.property(fc.oneof(text, fc.array(text)), styles, agrees), { seed: 1, numRuns: runs(1000) });
});

test('matches aliases, accents and text with no spaces', async () => {
  folder(VAULT, {
    'a.md': '---\naliases: [k8s ingress]\n---\nx',
    'Déploiement échoué.md': 'x',
    '数据库迁移.md': 'x',
    'thai.md': 'การสำรองฐานข้อมูลทำทุกคืนวันศุกร์',
    'de.md': 'Die Sicherung der Datenbank läuft freitags, und sie ist nicht verschlüsselt.',
  });
  expect(await ask('the k8s ingress')).toEqual(['a']);
  expect(await ask('deploiement echoue')).toEqual(['Déploiement échoué']);
  expect(await ask('如何做数据库迁移')).toEqual(['数据库迁移']);
  expect(await ask('สำรองฐานข้อมูลเมื่อไร')).toEqual(['thai']);
  expect(await ask('Wann läuft die Sicherung der Datenbank?')).toEqual(['de']);
  expect(await ask('Der Knopf ist nicht blau, und die Liste ist leer')).toEqual([]);
});

test('ignores links, hidden folders, packages and the journal', async () => {
  const vault = folder(VAULT, {
    '.trash/Kafka lag.md': 'x',
    'node_modules/a/Kafka lag.md': 'x',
    'agent-journal/other/Kafka lag.md': 'x',
  });
  symlinkSync(`${folder('private', { 'Kafka lag.md': 'x' })}/Kafka lag.md`, `${vault}/Kafka lag.md`);
  symlinkSync(at('private'), `${vault}/linked`);
  expect(await ask('kafka lag')).toEqual([]);
});

test('shows the relevant part of a long note, then only points to it until the context is reset', async () => {
  folder(VAULT, {
    'Ops.md': `${'Filler paragraph.\n\n'.repeat(900)}Kafka lag means rebalancing.${'\nx'.repeat(9000)}`,
  });
  const session = open();
  const told = async () =>
    (await session.call('UserPromptSubmit', recall, { prompt: 'kafka lag rebalancing' })).context;
  const first = await told();
  expect(first).toContain('Kafka lag means');
  expect(first.length).toBeLessThanOrEqual(4000);
  expect(await told()).toMatch(/\[\[Ops\]\].*\n\(given earlier/);
  await session.call('SessionStart', briefing, { source: 'compact' });
  expect(await told()).toBe(first);
});

const smallTalk = (lines) => 'Ann: Lovely weather today, and the garden looks well.\n'.repeat(lines);
const LONG_SESSION = [
  '# Call of 3 March\n',
  'Ann: Where is the spare key to the boathouse?\nBob: Under the third flowerpot.\n',
  'Ann: Who insures the trailer?\nBob: Northwind does, until May.\n',
  '',
].join(smallTalk(2500));
const contextFor = async (session, prompt) => (await session.call('UserPromptSubmit', recall, { prompt })).context;

test('short notes that each hold one word of the prompt do not bury a long note that holds them all', async () => {
  const subjects = ['boathouse', 'kayak', 'padlock', ...Array.from({ length: 30 }, (_, i) => `subject${i}`)];
  const short = subjects.flatMap((word, i) => [0, 1, 2].map((n) => [`s${i}x${n}.md`, `Ask Bob about the ${word}.`]));
  const long = `${smallTalk(40)}Bob: The kayak is in the boathouse, behind the padlock.`;
  folder(VAULT, { ...Object.fromEntries(short), 'call.md': long });
  expect((await ask('kayak boathouse padlock'))[0]).toBe('call');
});

test('a later question about another part of a long note gets that part', async () => {
  folder(VAULT, { 'call.md': LONG_SESSION });
  const session = open();
  expect(await contextFor(session, 'where is the spare boathouse key')).toMatch(
    /# Call of 3 March\n.*third flowerpot/s,
  );
  expect(await contextFor(session, 'who insures the trailer')).toContain('Northwind');
});

test.each([1200, 4000])(
  'gives both parts of a note that a prompt asks about, in %i characters',
  async (recallChars) => {
    folder(VAULT, { 'call.md': LONG_SESSION });
    const context = await contextFor(open('shop', { recallChars }), 'spare boathouse key, trailer');
    expect(context).toMatch(/spare key.*…\n.*insures the trailer/s);
    expect(context.length).toBeLessThanOrEqual(recallChars);
  },
);

test.each([1, 150, 400])('keeps within a limit of %i characters', async (recallChars) => {
  folder(VAULT, { 'a.md': LONG_SESSION.slice(130_000, 140_000), 'b.md': LONG_SESSION.slice(130_000, 140_000) });
  const context = await contextFor(open('shop', { recallChars }), 'spare boathouse key');
  expect(context.length).toBeLessThanOrEqual(recallChars);
});

test('gives a note again once it has been edited', async () => {
  folder(VAULT, { 'Kafka lag.md': 'Add consumers.' });
  const session = open();
  await contextFor(session, 'kafka lag');
  folder(VAULT, { 'Kafka lag.md': 'Add partitions first.' });
  expect(await contextFor(session, 'kafka lag')).toContain('partitions first');
});

test('reports a note that is too long to be searched to its end', async () => {
  folder(VAULT, { 'log.md': ' '.repeat(2_000_001) });
  expect((await open().call('SessionStart', briefing)).message).toContain('log.md: Only its first 2 MB');
});

test.each([
  ['cited', (name) => ({ text: `As [[${name}]] says` })],
  ['opened', (name) => ({ input: { file_path: at(VAULT, `${name}.md`) } })],
])('a note that was %s ranks higher; one that was only recalled does not', async (_, use) => {
  folder(VAULT, { 'a/Kafka lag.md': 'same', 'b/Kafka lag.md': 'same' });
  const session = open();
  const result = await session.call('UserPromptSubmit', recall, { prompt: 'kafka lag' });
  const [first, second] = recalledIn(result);
  await session.call('SessionEnd', reflect, { transcript_path: transcript(result, use(second)) });
  expect(await ask('kafka lag')).toEqual([second, first]);
  expect(await ask('redis eviction')).toEqual([]);
  expect(readFileSync(at(VAULT, `${second}.md`), 'utf8')).toBe('same');
});
