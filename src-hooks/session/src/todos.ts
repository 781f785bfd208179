import { transcriptLines } from 'lib/text/files.ts';

type Todos = Map<unknown, { text: string; status: string }>;
// biome-ignore lint/suspicious/noExplicitAny: no host documents its transcript, so any field may be missing
type TranscriptEntry = any;

const MAY_HOLD_TODOS = /"(TodoWrite|todowrite|todo_write|write_todos|update_plan|task|taskId|sql)"/;
/** Droid's list is one text, with a line such as `1. [pending] Test it` for each item. */
const TODO_LINE = /^[\s\d.)*-]*\[(?<status>\w+)\]\s*(?<content>.+)$/gm;
const CLOSED = ['completed', 'cancelled', 'deleted'];
const IN_DATABASE = {
  status: 'stored',
  text: "List them with the sql tool: SELECT * FROM todos WHERE status != 'done'",
};

/** Replays the to-do tools' calls from the transcript, so that no hook has to run on every tool call. */
export async function openTodos(transcript: string | undefined): Promise<string[]> {
  const todos: Todos = new Map();
  for await (const line of transcriptLines(transcript)) {
    if (!MAY_HOLD_TODOS.test(line)) continue;
    try {
      replay(JSON.parse(line), todos);
    } catch {
      // A line that is still being written, or a call that the model malformed.
    }
  }
  return [...todos.values()]
    .filter(({ text, status }) => text && !CLOSED.includes(status))
    .map(({ text, status }) => `[${status}] ${text}`);
}

function replay(entry: TranscriptEntry, todos: Todos): void {
  if (entry.isSidechain) return;
  // Claude's TaskCreate gives the task its id only in the result.
  const created = entry.toolUseResult?.task;
  if (created?.subject && !todos.has(created.id)) todos.set(created.id, { text: created.subject, status: 'pending' });

  // Copilot keeps its to-dos in a SQLite file, which Node 18 cannot read. The model is told how to list them.
  if (entry.data?.toolName === 'sql' && /\binto\s+todos\b/i.test(entry.data.arguments.query))
    todos.set('sql', IN_DATABASE);

  // On OpenCode each call has a line of its own.
  if (entry.tool === 'todowrite') replaceAll(todos, entry.args.todos, 'content');

  // Where Claude and Droid, Gemini, Codex and Qwen Code, in this order, keep a line's tool calls.
  const parts = entry.message?.parts?.map((part: TranscriptEntry) => part.functionCall);
  for (const call of [entry.message?.content, entry.toolCalls, entry.payload, parts].flat()) {
    if (call?.name === 'TodoWrite') replaceAll(todos, itemsOf(call.input.todos), 'content');
    if (call?.name === 'todo_write') replaceAll(todos, call.args.todos, 'content');
    if (call?.name === 'tool_call' && call.args.name === 'todo_write')
      replaceAll(todos, call.args.arguments.todos, 'content');
    if (call?.name === 'write_todos') replaceAll(todos, call.args.todos, 'description');
    if (call?.name === 'update_plan') replaceAll(todos, JSON.parse(call.arguments).plan, 'step');
    const task = call?.name === 'TaskUpdate' && todos.get(String(call.input.taskId));
    if (task) Object.assign(task, { text: call.input.subject ?? task.text, status: call.input.status ?? task.status });
  }
}

function itemsOf(list: TranscriptEntry[] | string): TranscriptEntry[] {
  if (typeof list !== 'string') return list;
  const items = [...list.matchAll(TODO_LINE)].map(({ groups }) => groups);
  if (!items.length && list.trim()) throw new Error('This text is no list, so the last list stands.');
  return items;
}

function replaceAll(todos: Todos, items: TranscriptEntry[], textKey: string): void {
  const next = items.map((item) => ({ text: item[textKey], status: item.status }));
  todos.clear();
  for (const [position, todo] of next.entries()) todos.set(position, todo);
}
