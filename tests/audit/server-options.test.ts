import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { buildPlugin } from '../support/project.ts';

const options = {
  region: { type: 'string', default: 'eu', project: true },
  team: { type: 'string', default: 'none' },
};
const server = (value) => ({ command: 'sh', args: ['-c', 'echo "$VALUE"'], env: { VALUE: value } });
const files = {
  '.mcp.json': JSON.stringify({
    mcpServers: {
      shared: server('${user_config.region}/${user_config.team}'),
      personal: server('${user_config.team}'),
    },
  }),
  'skills/where/SKILL.md': '---\ndescription: Where we deploy.\n---\nIn ${user_config.region}.\n',
};

test("on Claude, a local server gets the repository's value of an option, beside what the user gave at the prompt", () => {
  const project = buildPlugin({}, { hosts: ['claude'], options, files });
  project.write({ '.agents/acme.json': '{ "region": "us" }' });
  const { shared, personal } = project.json('dist/claude/acme/.mcp.json').mcpServers;
  expect(personal).toEqual(server('${user_config.team}'));

  // What Claude does to a server's settings, for a user who accepted the default region and named a team.
  const filled = JSON.stringify(shared)
    .replace('${CLAUDE_PLUGIN_ROOT}', project.path('dist/claude/acme'))
    .replace('${user_config.region}', 'eu')
    .replace('${user_config.team}', 'web')
    .replace('${XDG_CONFIG_HOME:-}', '');
  const { args, env } = JSON.parse(filled);
  const started = { cwd: project.dir, env: { PATH: process.env.PATH, HOME: project.path('home'), ...env } };
  expect(spawnSync(process.execPath, args, started).stdout.toString()).toBe('us/web\n');
});

test('`audit` names the values that Claude does not fill in', () => {
  const { components } = buildPlugin({}, { hosts: ['claude'], options, files }).run('audit').plugins[0];
  const cellOf = (name) => components.find((each) => each.name === name).hosts.claude;
  expect(cellOf('where').reasons).toEqual(["it does not get a repository's value of option `region`"]);
  expect(cellOf('personal').notes).toEqual([expect.stringContaining('not from config.json')]);
  expect(cellOf('shared').level).toBe('emulated');
});
