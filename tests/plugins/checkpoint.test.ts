import { expect, test } from 'vitest';
import restore from '../../src-hooks/session/hooks/restore-checkpoint.ts';
import save from '../../src-hooks/session/hooks/save-checkpoint.ts';
import { at, folder, openSession, repository, transcript, write } from './support.ts';

async function compact(dir, transcript_path?) {
  const session = openSession('session', dir);
  expect(await session.call('PreCompact', save, { transcript_path })).toBeUndefined();
  const result = await session.call('SessionStart', restore);
  expect(await session.call('SessionStart', restore)).toBeUndefined();
  return result?.context;
}

// These shapes are cut from the transcripts of the real hosts.
const claude = (name, input) => ({ message: { content: [{ type: 'tool_use', name, input }] } });
const created = (id, subject) => ({ toolUseResult: { task: { id, subject } } });
const list = (key) => [
  { [key]: 'Plan', status: 'completed' },
  { [key]: 'Build', status: 'in_progress' },
];

test('gives back the branch and the changed files, once', async () => {
  const dir = write(repository('p', { 'a.txt': '1' }), { 'a.txt': '22', 'é.txt': '' });
  expect(await compact(dir, at('absent.jsonl'))).toContain('Branch: trunk\n\nChanged files:\n- M a.txt\n- ?? é.txt');
});

test('counts the files that it leaves out', async () => {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`${i}.txt`, '']));
  expect(await compact(write(repository('p'), files))).toContain('- and 60 more');
});

test('says nothing outside a repository with no to-dos', async () => {
  expect(await compact(folder('p'))).toBeUndefined();
});

test.each(
  Object.entries({
    TodoWrite: [
      claude('TodoWrite', { todos: [{ content: 'Superseded', status: 'pending' }] }),
      claude('TodoWrite', { todos: list('content') }),
      claude('TodoWrite', { todos: 'malformed' }),
      { isSidechain: true, ...claude('TodoWrite', { todos: [] }) },
    ],
    TaskCreate: [
      created('1', 'Plan'),
      created('2', 'Build'),
      claude('TaskUpdate', { taskId: '1', status: 'completed' }),
      claude('TaskUpdate', { taskId: '2', status: 'in_progress' }),
    ],
    write_todos: [{ toolCalls: [{ name: 'write_todos', args: { todos: list('description') } }] }],
    update_plan: [{ payload: { name: 'update_plan', arguments: JSON.stringify({ plan: list('step') }) } }],
  }),
)('finds the open to-dos of %s', async (_, entries) => {
  expect(await compact(folder('p'), transcript(...entries))).toMatch(/Open to-dos:\n- \[in_progress\] Build$/);
});
