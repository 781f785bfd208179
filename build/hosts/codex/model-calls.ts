// How the scripted model calls Codex's tools. gpt-5.5 calls them directly. Every other bundled model, the default one
// included, writes a script that calls them ("code mode").
import { randomUUID } from 'node:crypto';
import { toolNamed } from '../../adapter/harness/real/steps.ts';
import type { NativeCall, NativeTools } from '../../adapter/harness/real/types.ts';

export const DIRECT_MODEL = 'gpt-5.5';
/** By default a script that takes over 30 s, as it may with a slow hook, hands back before it has a result. */
const WAIT_FOR_SCRIPT = '// @exec: {"yield_time_ms": 600000}';
const SCRIPT_HEADER = /^Script \w+\nWall time .*\nOutput:\n+(Script error:\n)?/;

const patch = toolNamed('apply_patch');
const patchOf = (...lines: string[]) => patch(['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n'));
export const markLines = (mark: string, text: string) => mark + text.replace(/\n$/, '').replaceAll('\n', `\n${mark}`);

/** Codex reads and searches through its shell, and edits by patch, so `old_string` must be whole lines. */
export const directTools = {
  Bash: ({ command }) => ({ name: 'exec_command', input: { cmd: command, login: false } }),
  Write: ({ file_path, content }) => patchOf(`*** Add File: ${file_path}`, markLines('+', content)),
  Edit: ({ file_path, old_string, new_string }) =>
    patchOf(`*** Update File: ${file_path}`, '@@', markLines('-', old_string), markLines('+', new_string)),
  Agent: ({ prompt, subagent_type }) => ({
    namespace: 'multi_agent_v1',
    name: 'spawn_agent',
    input: { message: prompt, agent_type: subagent_type },
    followUp(result) {
      const id = /"agent_id":"(.*?)"/.exec(result)?.[1];
      return id ? { namespace: 'multi_agent_v1', name: 'wait_agent', input: { targets: [id] } } : undefined;
    },
  }),
  mcp: ({ server, tool }, input) => ({ namespace: `mcp__${server.replace(/\W/g, '_')}`, name: tool, input }),
  patch,
} satisfies NativeTools;

const scriptedTools: NativeTools = {
  Bash: (input) => inScript(directTools.Bash(input), 'result.output'),
  Write: (input) => inScript(directTools.Write(input)),
  Edit: (input) => inScript(directTools.Edit(input)),
  Agent: ({ prompt, subagent_type }) => ({
    namespace: 'collaboration',
    name: 'spawn_agent',
    input: {
      message: prompt,
      agent_type: subagent_type,
      task_name: `task_${randomUUID().slice(0, 8)}`,
      fork_turns: 'none',
    },
    followUp: (result) =>
      result.includes('"task_name"') ? { namespace: 'collaboration', name: 'wait_agent', input: {} } : undefined,
  }),
  mcp: (tool, input) =>
    inScript(directTools.mcp(tool, input), "result.content.map((block) => block.text ?? '').join('\\n')"),
  patch: (text) => inScript(patch(text)),
};

export const toolsFor = (offered: string[]): NativeTools =>
  offered.includes('functions__exec') ? scriptedTools : directTools;

/** A script that makes one call. `shown` is the expression, over `result`, that it passes on to the model. */
function inScript({ namespace, name, input }: NativeCall, shown = 'result'): NativeCall {
  const tool = (namespace ? `${namespace}__${name}` : name).replace(/\W/g, '_');
  return {
    name: 'exec',
    input: `${WAIT_FOR_SCRIPT}\nconst result = await tools.${tool}(${JSON.stringify(input)});\ntext(${shown});`,
    unwrap: (result) => result.replace(SCRIPT_HEADER, ''),
  };
}
