import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import { expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { packageRoot } from '../../build/util/package-root.ts';
import packageJson from '../../package.json';

function sourcesIn(folder) {
  const cwd = path.join(packageRoot, folder);
  return new Map(fg.sync('**/*.ts', { cwd }).map((file) => [file, fs.readFileSync(path.join(cwd, file), 'utf8')]));
}
const sources = sourcesIn('build');
const pluginSources = sourcesIn('src-hooks');

/** Lowest first. A folder that is not listed is a feature, and features may use each other. */
const LAYERS = [
  'model',
  'util',
  'transcript',
  'runtime',
  'adapter',
  'hosts',
  'source',
  'plan',
  'output',
  'features',
  'cli',
];
const folderOf = (file) => file.split('/')[0];
const rankOf = (file) => LAYERS.indexOf(LAYERS.includes(folderOf(file)) ? folderOf(file) : 'features');
const isShared = (target) => target.startsWith('node:') || ['model', 'util', 'adapter'].includes(folderOf(target));

/** Files of build/ by their path in it, and packages by name. */
function importsOf(file, text = sources.get(file)) {
  const found = text.matchAll(
    /^(?:import|export)\b(?:[^;'=(]*\bfrom)? '([^']+)';|\b(?:import|require)\(['`]([^'`]+)['`]\)/gm,
  );
  return [...found]
    .map(([, fixed, dynamic]) => fixed ?? dynamic)
    .map((target) => (target[0] === '.' ? path.posix.join(path.posix.dirname(file), target) : target));
}
const edges = [...sources.keys()].flatMap((file) => importsOf(file).map((target) => [file, target]));
const offenders = (test) => edges.filter(([file, target]) => test(file, target)).map((edge) => edge.join(' → '));

/** Lines of code, comments aside, that name a host as a whole string, a key or an identifier. */
function hostNamesIn(text) {
  const name = `(?:${HOST_NAMES.join('|')})`;
  const naming = new RegExp(`(['"\`])${name}\\1|(?:\\w|\\?|\\])\\.${name}\\b(?![-/])|[{,]\\s*${name}\\s*[:,}]`);
  return text.split('\n').filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && naming.test(line));
}

function circlesAmong(files, targetsOf) {
  const circles = [];
  const finished = new Set();
  function visit(file, trail) {
    if (finished.has(file) || !files.includes(file)) return;
    if (trail.includes(file)) return circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    for (const target of targetsOf(file)) visit(target, [...trail, file]);
    finished.add(file);
  }
  for (const file of files) visit(file, []);
  return circles;
}

test('the checks find what they look for', () => {
  const text = "import type {\n A } from '../cli/a.ts';\nexport { b } from 'b';\nawait import('./c.ts');";
  expect(importsOf('plan/x.ts', text)).toEqual(['cli/a.ts', 'b', 'plan/c.ts']);
  expect(hostNamesIn("if (host === 'pi') {}\nhosts.codex;\nx = { gemini: 1 };\n// 'pi'\n'.claude/x'")).toHaveLength(3);
  expect(edges).toContainEqual(['plan/plan.ts', 'hosts/index.ts']);
});

test('no files import each other in a circle, even for types', () => {
  const circle = { 'a.ts': ['b.ts'], 'b.ts': ['c.ts'], 'c.ts': ['b.ts'] };
  expect(circlesAmong(Object.keys(circle), (file) => circle[file])).toEqual(['b.ts → c.ts → b.ts']);
  expect(circlesAmong([...sources.keys()], importsOf)).toEqual([]);
  expect(circlesAmong([...pluginSources.keys()], (file) => importsOf(file, pluginSources.get(file)))).toEqual([]);
});

test('only the parts that run what ships import the runtime, and only through its entry', () => {
  const users = [
    /^api\/test-session\.ts$/,
    /^testing\/(trace|judge\/steps)\.ts$/,
    /^doctor\/runtimes\.ts$/,
    /^adapter\/bridge\/run-entries\.ts$/,
  ];
  const mayImport = (file, target) => target === 'runtime/index.ts' && users.some((user) => user.test(file));
  const entersRuntime = (file, target) => folderOf(file) !== 'runtime' && folderOf(target) === 'runtime';
  expect(offenders((file, target) => entersRuntime(file, target) && !mayImport(file, target))).toEqual([]);
});

test('every import names its file, so that it is typed', () => {
  expect(offenders((_file, target) => target.includes('${'))).toEqual([]);
});

test("this repository's plugins use only hookwright's public entries", () => {
  const entries = Object.keys(packageJson.exports).map((key) => path.posix.join('hookwright', key));
  const targets = [...pluginSources].flatMap(([file, text]) => importsOf(file, text));
  expect(targets).toContain('hookwright/installs');
  expect(targets.filter((target) => /^(\.\.\/|hookwright)/.test(target) && !entries.includes(target))).toEqual([]);
});

test('hookwright/installs reaches no harness and none of the generator', () => {
  const code = fs.readFileSync(path.join(packageRoot, 'bin/lib/installs.js'), 'utf8');
  const bundled = [...code.matchAll(/^\/\/ (?:build\/|.*node_modules\/)(.*)/gm)].map(([, file]) => file);
  expect(bundled).toContain('hosts/codex/installs.ts');
  const allowed =
    /^(model\/|smol-toml\/|doctor\/(compare|wiring)\.ts|adapter\/[\w-]+\.ts|source\/files\/left-out\.ts)|installs|config/;
  expect(bundled.filter((file) => !allowed.test(file))).toEqual([]);
});

test('imports run one way', () => {
  expect(offenders((file, target) => target.endsWith('.ts') && rankOf(target) > rankOf(file))).toEqual([]);
});

test('the model imports only itself, and the runtime only the model and Node', () => {
  expect(offenders((file, target) => folderOf(file) === 'model' && folderOf(target) !== 'model')).toEqual([]);
  expect(
    offenders((file, target) => folderOf(file) === 'runtime' && folderOf(target) !== 'runtime' && !isShared(target)),
  ).toEqual([]);
});

test.each(HOST_NAMES)("%s's protocol imports only the model, Node and its own folder", (host) => {
  const shipped = new Set([`hosts/${host}/quirks.ts`]);
  for (const file of shipped) {
    for (const target of importsOf(file).filter((each) => !isShared(each))) {
      expect(path.posix.dirname(target), `${file} imports ${target}`).toBe(`hosts/${host}`);
      shipped.add(target);
    }
  }
});

test("nothing outside build/hosts imports from a host's folder", () => {
  const hostOf = (file) => HOST_NAMES.find((name) => file.startsWith(`hosts/${name}/`));
  expect(offenders((file, target) => hostOf(target) && folderOf(file) !== 'hosts')).toEqual([]);
});

test("no host's name is in logic outside build/hosts", () => {
  const outside = [...sources].filter(([file]) => !['hosts', 'adapter'].includes(folderOf(file)));
  // MCP calls the place in a list a cursor.
  const namesIn = (text) => hostNamesIn(text).filter((line) => !line.includes('nextCursor'));
  expect(outside.flatMap(([file, text]) => namesIn(text).map((line) => `${file}: ${line.trim()}`))).toEqual([]);
});
