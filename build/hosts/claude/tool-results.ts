// What Claude's tools hand to a hook, and the text that the model gets of it. For the replay.
import { structuredPatch } from 'diff';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import type { HostCall, Json } from '../../adapter/harness/replay/types.ts';

const isMcp = (tool: string) => tool.startsWith('mcp__');

/** The `tool_response` of a call that printed `output`. `originalFile` is what a file held before it was changed. */
export function toolResponse({ name, input }: HostCall, output: string, originalFile: string | null = null): Json {
  const { file_path: filePath, content, old_string: oldString, new_string: newString } = input;
  const changed = (now = '') => ({
    filePath,
    originalFile,
    structuredPatch: originalFile === null ? [] : structuredPatch('', '', originalFile, now).hunks,
    userModified: false,
  });
  if (name === 'Bash') return { stdout: output, stderr: '', interrupted: false };
  if (name === 'Write') return { type: originalFile === null ? 'create' : 'update', content, ...changed(content) };
  if (name === 'Edit') {
    const replaceAll = input.replace_all === true;
    const now = originalFile?.[replaceAll ? 'replaceAll' : 'replace'](oldString, () => newString);
    return { oldString, newString, replaceAll, ...changed(now) };
  }
  if (name === 'Read') {
    const lines = output.split('\n').length;
    return { type: 'text', file: { filePath, content: output, numLines: lines, startLine: 1, totalLines: lines } };
  }
  return isMcp(name) ? [{ type: 'text', text: output }] : output;
}

/** Undefined for a response that lacks the tool's own shape, which Claude does not accept from a hook. */
export function responseText(tool: string, response: Json): string | undefined {
  if (tool === 'Bash')
    return typeof response?.stdout === 'string'
      ? [response.stdout, response.stderr].filter(Boolean).join('\n')
      : undefined;
  if (tool === 'Read')
    return response?.file?.content
      ?.split('\n')
      .map((line: string, index: number) => `${index + 1}\t${line}`)
      .join('\n');
  if (tool === 'Write' && response?.type === 'create') return `File created successfully at: ${response.filePath}`;
  if (tool === 'Write' || tool === 'Edit')
    return response?.filePath && `The file ${response.filePath} has been updated successfully.`;
  return response === undefined ? undefined : textsOf(response).join('\n');
}
