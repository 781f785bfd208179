// A Claude Code plugin at a repository's root, in the size and shape of the largest public ones: 46 MB in 5,700 files.
// Its compiled `dist/` is committed beside the source, with maps, types and tests. A third of it ships.
import { times } from './fixtures.ts';

type Files = Record<string, string | object>;

const MODULES = 1100;
/** The hooks reach this many through their imports. */
const REACHED = 300;
/** The modules from here on are tests. */
const FIRST_TEST = 650;
const HOOKS = 24;
const EVENTS = ['UserPromptSubmit', 'SessionStart', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionEnd'];
const ROOT = '${CLAUDE_PLUGIN_ROOT}';

export function largePlugin(): Files {
  const page = (name: string, sections: number) =>
    `---\nname: ${name}\ndescription: Runs the ${name} workflow\n---\n${prose(name, sections)}`;
  const server = (index: number) => ({ command: 'node', args: [`${ROOT}/bridge/server-${index}.cjs`] });
  const named = (count: number, make: (index: number) => [string, string]) => Object.fromEntries(times(count, make));
  return {
    '.claude-plugin/plugin.json': { name: 'large', version: '1.0.0', homepage: 'https://example.com/large' },
    '.mcp.json': { mcpServers: { tools: server(0), team: server(1) } },
    'package.json': { name: 'large', version: '1.0.0', type: 'module' },
    'hooks/hooks.json': { hooks: hookEntries() },
    'scripts/run.cjs': `require('node:child_process').spawnSync('node', process.argv.slice(2), { stdio: 'inherit' });\n`,
    'bin/large': `#!/usr/bin/env node\nimport '../dist/${moduleName(0)}.js';\n`,
    ...named(HOOKS, (index) => [`scripts/hook-${index}.mjs`, hookScript(index)]),
    ...named(3, (index) => [`bridge/server-${index}.cjs`, code(index, 3000)]),
    ...named(40, (index) => [`skills/skill-${index}/SKILL.md`, page(`skill-${index}`, 50)]),
    ...named(40, (index) => [`skills/skill-${index}/reference.md`, prose(`skill-${index}`, 20)]),
    ...named(20, (index) => [`agents/agent-${index}.md`, page(`agent-${index}`, 30)]),
    ...named(30, (index) => [`commands/command-${index}.md`, page(`command-${index}`, 2)]),
    ...named(40, (index) => [`docs/page-${index}.md`, prose(`page-${index}`, 40)]),
    ...Object.assign({}, ...times(MODULES, moduleFiles)),
  };
}

function hookEntries(): Record<string, object[]> {
  const entry = (index: number) => ({
    hooks: [{ type: 'command', command: `node "${ROOT}/scripts/run.cjs" "${ROOT}/scripts/hook-${index}.mjs"` }],
  });
  const each = HOOKS / EVENTS.length;
  return Object.fromEntries(EVENTS.map((event, at) => [event, times(each, (index) => entry(at * each + index))]));
}

const hookScript = (index: number) =>
  [
    `const input = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));`,
    `await import('../dist/${moduleName(0)}.js');`,
    `await import(join(process.env.CLAUDE_PLUGIN_ROOT, 'dist', input.feature));`,
    `const guide = join(process.env.CLAUDE_PLUGIN_ROOT, 'docs');`,
    code(index, 30),
  ].join('\n');

const moduleName = (index: number) => `feature-${index % 110}/module-${index}${index < FIRST_TEST ? '' : '.test'}`;

function moduleFiles(index: number): Files {
  const name = moduleName(index);
  const imported = [2 * index + 1, 2 * index + 2].filter((other) => other < REACHED);
  const imports = imported.map((other) => `import { step${other}x0 } from '../${moduleName(other)}.js';\n`).join('');
  const map = (length: number) => JSON.stringify({ version: 3, file: name, mappings: 'AAAA,CAAC;'.repeat(length) });
  const text = imports + code(index, index < REACHED ? 22 : 16);
  return {
    [`src/${name}.ts`]: `// Source.\n${text}`,
    [`dist/${name}.js`]: text,
    [`dist/${name}.js.map`]: map(1100),
    [`dist/${name}.d.ts`]: times(20, (step) => `export declare function step${index}x${step}(): void;\n`).join(''),
    [`dist/${name}.d.ts.map`]: map(80),
  };
}

/** Functions of about 700 bytes, with the comments, names and variables that a build looks through. */
function code(seed: number, functions: number): string {
  // One character outside Latin-1 doubles a text's size in memory, and half of real modules have one.
  const dash = seed % 2 ? '—' : '-';
  const step = (index: number) => `/**
 * Reads the state of step ${index} ${dash} and falls back to the defaults when it is absent.
 * @param options where the state is kept
 */
export function step${seed}x${index}(options) {
  const folder = options.folder ?? process.env.LARGE_STATE_${index % 7} ?? 'state-${seed}';
  // The file may be half written.
  const state = JSON.parse(options.read(folder + '/step-${index}.json') || '{}');
  for (const task of state.tasks ?? []) {
    if (task.status === 'pending' && task.attempts < options.limit) task.attempts += 1;
    else options.log.push({ kind: 'skipped', reason: \`Task \${task.id} is \${task.status}\` });
  }
  return { ...state, updated: options.now() };
}
`;
  return times(functions, step).join('');
}

function prose(name: string, sections: number): string {
  const section = (index: number) => `
## Step ${index} of ${name}

Work out what the request needs before changing anything, and keep a list of the open questions. Run \`large status\` to
see the state, then hand each independent task to a worker → and wait until all of them have reported back.
`;
  return times(sections, section).join('');
}
