import { expect, test, vi } from 'vitest';
import { hostsExcept, perHost } from '../support/host-lists.ts';
import { bash, copyPlugin, describeHosts, drivers, openHost } from '../support/hosts.ts';
import { buildOwnPlugins } from '../support/own-plugins.ts';

const list = (key) => [
  { [key]: 'Still open', status: 'pending' },
  { [key]: 'Long done', status: 'completed' },
];

/** Each host's own calls that leave one to-do open and one done. */
const todoCalls = perHost('to-do calls', {
  claude: [
    ['TaskCreate', { subject: 'Still open', description: 'a' }],
    ['TaskCreate', { subject: 'Long done', description: 'b' }],
    ['TaskUpdate', { taskId: '2', status: 'completed' }],
  ],
  copilot: [['sql', { description: 'Plan', query: "INSERT INTO todos (id, title) VALUES ('a', 'Still open')" }]],
  codex: [['update_plan', { plan: list('step') }]],
  gemini: [['write_todos', { todos: list('description') }]],
  opencode: [['todowrite', { todos: list('content').map((todo) => ({ ...todo, priority: 'high' })) }]],
  droid: [['TodoWrite', { todos: '1. [pending] Still open\n2. [completed] Long done' }]],
  qwen: [['todo_write', { todos: list('content').map((todo, index) => ({ ...todo, id: `${index}` })) }]],
});

describeHosts(hostsExcept({ pi: 'it has no to-do tool' }), 'the checkpoint', (host) => {
  test('gives back the open to-dos', async () => {
    // Steps have no to-do tool, so a shell step's number stands for one of the calls.
    const spy = vi.spyOn(drivers[host].tools, 'Bash').mockImplementation(({ command }) => {
      const [name, input] = todoCalls(host)[command];
      return { name, input };
    });
    const workspace = await openHost(host);
    const seen = await workspace
      .session({
        plugins: [copyPlugin(workspace, buildOwnPlugins(host), host, 'session')],
        env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' },
        steps: [
          { prompt: 'First' },
          ...todoCalls(host).map((_, index) => bash(String(index))),
          { prompt: 'Second' },
          { compact: true },
          { prompt: 'Third' },
        ],
      })
      .finally(() => spy.mockRestore());
    const text = seen.requests.findLast(({ from }) => from === 'main').text;
    const todos = /Open to-dos:\n(- .*\n?)+/.exec(text)?.[0];
    expect(todos).toContain(host === 'copilot' ? 'SELECT * FROM todos' : '[pending] Still open');
    expect(todos).not.toContain('Long done');
  });
});
