import type { JsonObject } from './hook.ts';
import { asObject, asText, isObject, parseObject } from './json.ts';

/** The text in a `tool_response`, and the response with other text in its place. Undefined where none can stand there. */
interface ToolOutput {
  text: string;
  replaced(text: string): unknown;
}

const WRITERS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

/** Claude gives each tool's result a shape of its own, and takes a replacement only in that shape. */
export function toolOutput(tool: unknown, response: unknown): ToolOutput {
  if (Array.isArray(response)) return ofBlocks(response);
  if (!isObject(response)) return { text: String(response ?? ''), replaced: (text) => text };

  const { stdout, stderr, file, content, filenames, result, results } = response;
  const at = (text: string, change: (text: string) => JsonObject): ToolOutput => ({
    text,
    replaced: (other) => ({ ...response, ...change(other) }),
  });
  if (typeof stdout === 'string')
    return at([stdout, stderr].filter(Boolean).join('\n'), (text) => ({ stdout: text, stderr: '' }));
  // The model is told only that it worked, in a sentence that Claude writes after the hooks.
  if (WRITERS.includes(String(tool)))
    return fixed(`The file ${response.filePath ?? response.notebook_path} was written.`);
  if (isObject(file) && typeof file.content === 'string')
    return at(file.content, (text) => ({ file: { ...file, content: text } }));
  if (isObject(file) && 'base64' in file) return fixed('');
  if (Array.isArray(content))
    return at(ofBlocks(content).text, (text) => ({ content: ofBlocks(content).replaced(text) }));
  if (typeof content === 'string') return at(content, (text) => ({ content: text }));
  if (Array.isArray(filenames)) return at(filenames.join('\n'), (text) => ({ filenames: text.split('\n') }));
  if (typeof result === 'string') return at(result, (text) => ({ result: text }));
  if (tool === 'WebSearch') return at(JSON.stringify(results), (text) => ({ results: [text] }));
  return { text: JSON.stringify(response), replaced: parseObject };
}

const fixed = (text: string): ToolOutput => ({ text, replaced: () => undefined });

/** Blocks that hold no text, such as images, are kept. */
function ofBlocks(blocks: unknown[]): ToolOutput {
  const textOf = (block: unknown) => asText(asObject(block).text ?? asObject(asObject(block).resource).text);
  return {
    text: blocks.flatMap((block) => textOf(block) ?? []).join('\n'),
    replaced: (text) => [{ type: 'text', text }, ...blocks.filter((block) => textOf(block) === undefined)],
  };
}
