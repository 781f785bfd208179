import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, isObject } from '../../model/json.ts';
import type { Block, ToolResult } from './extension-api.ts';

// A tool's result has two forms. The model gets `content`. A code-mode script gets `structuredContent`, which has a
// shape for each tool and can hold more, such as the part of a long output that `content` leaves out.

export const SHELL_TOOLS = ['bash', 'powershell'];

/** The text that the tool's caller is about to get, and the way to put another in its place. */
interface Output {
  text: string;
  /** The value that a script gets with this text. Undefined gives it the text itself. */
  structured(text: string): unknown;
}

export function outputOf({ toolName, parentToolCallId, content, structuredContent: value }: ToolResult): Output {
  if (!parentToolCallId || value === undefined) return { text: textOf(content), structured: () => undefined };
  if (typeof value === 'string') return { text: value, structured: (text) => text };
  if (isObject(value)) {
    if (SHELL_TOOLS.includes(toolName)) return inField(value, 'output');
    if (toolName === 'read') return inField(value, 'note');
    if (toolName.startsWith('mcp__') && Array.isArray(value.content)) return ofMcpResult(value, value.content);
  }
  return { text: JSON.stringify(value), structured: parsed };
}

/** The parts of a result that change when `text` replaces its output. Images stay. */
export function withOutput(
  result: ToolResult,
  text: string,
): Pick<ToolResult, 'content' | 'structuredContent' | 'details'> {
  const { content, details } = result;
  // pi keeps a second copy of an output that it has cut short, and writes that to the session's file.
  const { truncation } = asObject(details);
  return {
    content: withText(content, text),
    structuredContent: outputOf(result).structured(text),
    details: isObject(truncation) ? { ...asObject(details), truncation: { ...truncation, content: text } } : details,
  };
}

const inField = (value: JsonObject, key: string): Output => ({
  text: asText(value[key]) ?? '',
  structured: (text) => ({ ...value, [key]: text }),
});

/** The server's text, and its own structured result as a last line of JSON. If a hook spoils that line, it stays text. */
function ofMcpResult({ structuredContent: data, isError }: JsonObject, blocks: Block[]): Output {
  const resultWith = (text: string) => ({ content: withText(blocks, text), isError });
  if (data === undefined) return { text: textOf(blocks), structured: resultWith };
  return {
    text: `${textOf(blocks)}\n${JSON.stringify(data)}`,
    structured(text) {
      const lines = text.split('\n');
      const changed = parsed(lines.pop() ?? '');
      return isObject(changed) ? { ...resultWith(lines.join('\n')), structuredContent: changed } : resultWith(text);
    },
  };
}

const textIn = (block: Block) => block.text ?? block.resource?.text;
const textOf = (blocks: Block[]) => blocks.flatMap((block) => textIn(block) ?? []).join('\n');
const withText = (blocks: Block[], text: string): Block[] => [
  { type: 'text', text },
  ...blocks.filter((block) => textIn(block) === undefined),
];

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
