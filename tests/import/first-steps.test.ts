import { expect, test } from 'vitest';
import { failuresOf } from '../support/faults.ts';
import { makeProject } from '../support/project.ts';
import { adopt, adoptInPlace, claudePlugin, groups, ROOT, withJson } from './support.ts';

const importing = (files, ...hosts) => {
  const project = makeProject(withJson(files));
  return { project, ...project.run('import', '.', ...hosts.flatMap((host) => ['--host', host])) };
};

test('the summary names the files that the build replaces, and says when a marketplace needs --force', () => {
  const plugin = { ...claudePlugin({ Stop: groups('true') }), 'package-lock.json': {}, 'notes.txt': '' };
  const entry = (name) => ({
    '.github/plugin/marketplace.json': { name: 'shop', owner: { name: 'o' }, plugins: [{ name, source: './' }] },
  });
  expect(importing(plugin)).toMatchObject({
    needsForce: false,
    plugins: [{ superseded: ['.claude-plugin/plugin.json', 'hooks/hooks.json'] }],
  });
  const project = makeProject(withJson({ ...plugin, ...entry('acme') }));
  project.git('init', '-q');
  const { stdout } = project.cli('import', '.');
  expect(stdout).toContain('hookwright generate --force');
  expect(stdout).toMatch(/Left out.*: notes.txt\n/);
});

test('an event that several hosts lack draws one warning', () => {
  const { diagnostics } = importing(claudePlugin({ ConfigChange: groups('true') }), 'claude', 'codex', 'pi');
  expect(diagnostics).toMatchObject([
    { code: 'host-gap', fix: expect.stringContaining('skip: { codex: <reason>, pi: <reason> }') },
  ]);
});

test("Copilot's postToolUse hook still sees a shell command that failed", () => {
  const hooks = {
    postToolUse: [{ bash: 'grep -o "textResultForLlm.*" >> "$HOME/seen"' }, { matcher: 'edit', bash: 'true' }],
  };
  const { project, registry } = adopt(makeProject(withJson({ 'acme/hooks.json': { hooks } })).path('acme'));
  expect(Object.values(registry.hooks).map(({ event, matcher }) => `${event} ${matcher}`)).toEqual([
    'PostToolUse undefined',
    'PostToolUseFailure Bash',
    'PostToolUse Edit',
  ]);
  const steps = [{ tool: 'Bash', input: { command: 'make' }, output: 'no rule', fails: true }];
  project.write({ 'src-hooks/cases.yaml': { cases: { failed: { steps, after: { '~/seen': 'no rule' } } } } });
  expect(project.run('test', 'failed').cases).toMatchObject([{ status: 'passed' }, { status: 'passed' }]);
});

test('hooks on starts, stops and subagents pass their samples on OpenCode', () => {
  const script = groups(`sh "${ROOT}/a.sh"`);
  const hooks = { SessionStart: script, Stop: script, SubagentStop: script };
  const { project } = importing(claudePlugin(hooks, { 'a.sh': '' }), 'opencode');
  expect(failuresOf(project.generate().run('test'))).toBe('');
});

test("a switch to branches replaces import's .gitignore on request, and ships the files that it took back", () => {
  const { project } = adoptInPlace({
    '.codex-plugin/plugin.json': { name: 'acme', version: '1.0.0' },
    'commands/build.md': 'Build.',
    '.gitignore': 'build/\n',
  });
  const registry = `branches: true\nrepository: acme/tools\n${project.read('src-hooks/registry.yaml')}`;
  project.write({ 'src-hooks/registry.yaml': registry });
  expect(project.run('generate').diagnostics).toMatchObject([{ code: 'foreign-output', file: 'dist/.gitignore' }]);
  expect(project.run('generate', '--force').status).toBe(0);
  project.git('config', 'user.name', 'test');
  project.git('config', 'user.email', 'test@example.com');
  project.git('add', '-A');
  project.git('commit', '-qm', 'Import');
  expect([project.run('check').status, project.run('pack', '--branches').status]).toEqual([0, 0]);
  expect(project.git('ls-tree', '-r', '--name-only', 'hookwright/codex/acme')).toContain('skills/build/SKILL.md');
});
