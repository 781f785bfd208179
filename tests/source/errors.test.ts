import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { prettyJson } from '../../build/model/json.ts';
import { registryJsonSchema } from '../../build/source/registry/schema.ts';
import { buildPlugin, makeProject, pluginFiles, scratch } from '../support/project.ts';

const REGISTRY = 'src-hooks/registry.yaml';
const HEAD = 'name: acme\nversion: 1.0.0\n';
const codesFor = (hook, more?) => makeProject(pluginFiles({ one: hook }, more)).run('generate').codes;
const start = { event: 'SessionStart', context: 'text' };
const tool = { event: 'PreToolUse', code: '() => {}' };

test('reports every error in one run, each with a position and a fix, and changes nothing', () => {
  const project = buildPlugin({ start });
  project.write({
    [REGISTRY]: `${HEAD}descripton: typo
hooks:
  a:
    event: PreToolUs
    handler: broken.ts
  b:
    event: PreToolUse
    matcher: bash
    handler: absent.ts
  c:
    event: Stop
    handler: ../outside.ts
    timeuot: 5s
`,
    'src-hooks/broken.ts': 'export default () => {\n  return (;\n};\n',
    'src-hooks/Notes.md': '',
    'src-hooks/notes.md': '',
    'src-hooks/hookwright/index.json': '',
    'src-hooks/plugin.json': '{}',
    'outside.ts': '',
  });
  fs.symlinkSync('../outside.ts', project.path('src-hooks/link'));
  const before = project.snapshot();
  const { status, diagnostics } = project.run('generate');
  expect(status).toBe(2);
  expect(
    diagnostics.map(({ code, file, line, column }) => [code, file.slice(10), line, column].filter(Boolean).join(' ')),
  ).toEqual([
    'handler-compile broken.ts 2 11',
    'path-clash hookwright/index.json',
    'outside-plugin link',
    'case-clash notes.md',
    'source-manifest plugin.json',
    'unknown-key registry.yaml 3 1',
    'unknown-event registry.yaml 6 5',
    'dead-matcher registry.yaml 10 5',
    'missing-file registry.yaml 11 5',
    'outside-plugin registry.yaml 14 5',
    'unknown-key registry.yaml 15 5',
  ]);
  expect(project.snapshot()).toEqual(before);
  const { stderr } = project.cli('generate');
  expect(stderr).toContain(
    'src-hooks/registry.yaml:6:5: error unknown-event: event cannot be "PreToolUs".\n  Did you mean PreToolUse?',
  );
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([
  ['a permission rule', 'dead-matcher', { ...tool, matcher: 'Bash(git push:*)' }],
  ['a rule among names', 'dead-matcher', { ...tool, matcher: 'Edit|Bash(rm *)' }],
  ['a bad regex', 'dead-matcher', { ...tool, matcher: '*Edit' }],
  ['an MCP server', 'dead-matcher', { ...tool, matcher: 'mcp__github' }],
  ['a wrong-case anchored name', 'dead-matcher', { ...tool, matcher: '^(write|Edit)$' }],
  ['an unknown source', 'dead-matcher', { ...start, matcher: 'init' }],
  ['a matcher on Stop', 'dead-matcher', { ...tool, event: 'Stop', matcher: 'x' }],
  ['an unknown tool', 'unknown-tool', { ...tool, matcher: 'Bash|Fetcher' }],
  ['a timeout of 5000', 'bad-timeout', { ...tool, timeout: 5000 }],
  ['a timeout of 0', 'bad-timeout', { ...tool, timeout: 0 }],
  ['onError: deny on Stop', 'bad-combination', { ...tool, event: 'Stop', onError: 'deny' }],
  ['required after a tool', 'bad-combination', { ...tool, event: 'PostToolUse', required: true }],
  ['context on Stop', 'bad-combination', { ...start, event: 'Stop' }],
  ['two actions', 'hook-kind', { ...tool, context: 'x' }],
  ['no action', 'hook-kind', { event: 'Stop' }],
  ['no event', 'missing-key', { context: 'x' }],
  ['a skip for an unknown host', 'unknown-key', { ...start, skip: { emacs: 'why' } }],
  ['a need that a host cannot meet', 'needs-unmet', { ...tool, needs: ['tool_use_id'] }],
  ['an event that a host lacks', 'host-gap', { ...start, event: 'Setup' }],
  ['a source that a host lacks', 'host-gap', { ...start, matcher: 'startup|fork' }],
  ['slow work on SessionEnd', 'short-deadline', { ...tool, event: 'SessionEnd', timeout: '20s' }],
  ['top-level await', 'handler-compile', { ...tool, code: 'await Promise.resolve(() => {})' }],
  ['a missing package', 'handler-compile', { ...tool, code: `require('not-installed')` }],
])('%s gives %s', (_, code, hook) => {
  expect(codesFor(hook)).toEqual([code]);
});

test.each([
  { ...tool, matcher: 'Task(Create|Update)|Bash' },
  { ...tool, matcher: 'Write, Edit|MultiEdit' },
  { ...tool, matcher: 'mcp__.*__write.*' },
  { ...tool, matcher: '', timeout: '500ms' },
  { ...tool, needs: ['tool_use_id'], skip: { copilot: 'No call ids there.' } },
  { ...start, event: 'Setup', skip: { copilot: 'No such event.' } },
])('%j builds with no warning', (hook) => {
  expect(codesFor(hook)).toEqual([]);
});

test('a dead matcher lists the valid values', () => {
  const { diagnostics } = makeProject(
    pluginFiles({ one: { ...tool, event: 'Notification', matcher: 'success|error' } }),
  ).run('check');
  expect(diagnostics.map(({ fix }) => fix)).toEqual(
    Array(2).fill(expect.stringContaining('permission_prompt, idle_prompt')),
  );
});

test('an unknown source lists the valid ones, and slow work on SessionEnd points to `background`', () => {
  const fixFor = (one) => makeProject(pluginFiles({ one })).run('check').diagnostics[0].fix;
  expect(fixFor({ ...start, matcher: 'init' })).toContain('startup, resume');
  expect(fixFor({ ...tool, event: 'SessionEnd', timeout: '20s' })).toContain('background');
});

test('a handler needs a default export, and maxToolHooks is a ceiling', () => {
  expect(codesFor({ event: 'Stop', handler: 'a.ts' }, { files: { 'a.ts': 'export const hook = () => {};' } })).toEqual([
    'handler-compile',
  ]);
  expect(codesFor(tool, { maxToolHooks: 0 })).toEqual(['too-many-tool-hooks']);
  expect(codesFor({ ...tool, scope: 'project' }, { maxToolHooks: 0 })).toEqual([]);
});

const bomb = Array.from({ length: 12 }, (_, n) => `  a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : 'x')}]\n`).join(
  '',
);

test.each([
  ['a tab', 'bad-yaml', `${HEAD}hooks:\n\tone: {}\n`],
  ['a repeated key', 'bad-yaml', `${HEAD}name: other\n`],
  ['two documents', 'bad-yaml', `${HEAD}---\n${HEAD}`],
  ['an alias bomb', 'too-large', `${HEAD}config:\n${bomb}`],
  ['an alias to itself', 'too-large', `${HEAD}config: &a { b: *a }\n`],
  ['deep nesting', 'too-large', `${HEAD}config: { a: ${'['.repeat(50_000)}${']'.repeat(50_000)} }\n`],
  ['5 MB', 'too-large', `${HEAD}#${'x'.repeat(5 << 20)}`],
  ['UTF-16', 'not-utf8', Buffer.from(`\ufeff${HEAD}`, 'utf16le')],
  ['a version that is a number', 'bad-value', 'name: acme\nversion: 1.10\n'],
  ['hooks as a list', 'bad-value', `${HEAD}hooks:\n  - event: Stop\n`],
  ['an output over the source', 'bad-value', `${HEAD}out: .\n`],
  ['an output outside the project', 'bad-value', `${HEAD}out: ../x\n`],
  ['nothing', 'missing-key', ''],
])('a registry with %s is refused as %s', (_, code, text) => {
  const { status, codes } = makeProject({ [REGISTRY]: text }).run('generate');
  expect({ status, codes: [...new Set(codes)] }).toEqual({ status: 2, codes: [code] });
});

test('text from a file cannot drive the terminal', () => {
  const { stderr } = makeProject({ [REGISTRY]: `${HEAD}"\\e]0;x\\a": 1\n` }).cli('generate');
  expect(stderr).toContain('\\x1b]0;x\\x07');
});

test('bad usage exits 2 with the way out', () => {
  const project = makeProject();
  for (const args of [['generat'], ['check', '--nope'], ['check']]) expect(project.run(...args).status).toBe(2);
  expect(project.run('check', '-C', scratch()).codes).toEqual(['no-registry']);
});

// `npm test -- -u` writes the file again.
test('the published registry schema is the one that the build uses', async () => {
  await expect(prettyJson(registryJsonSchema())).toMatchFileSnapshot('../../schema/registry.schema.json');
});
