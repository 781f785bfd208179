import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { blockRecords, resultRecord } from '../../transcript/blocks.ts';
import { objectsIn, type SessionRecord, type TranscriptFormat, textOf, textRecord } from '../../transcript/format.ts';

/** Lines in the user's name that are no request to the model, such as a local command and its output. */
const PLUMBING = /^(<(task-notification|command-name|local-command-\w+|bash-\w+)>|\[Request interrupted by user)/;
/** A skill or command that the user called. One that Claude runs itself, such as /compact, has its name first. */
const SLASH_COMMAND =
  /^<command-message>.*?<command-name>(.*?)<\/command-name>(?:\s*<command-args>(.*)<\/command-args>)?/s;

/** Scripts get Claude's own file, so usage and stop feedback, which only a converted file needs, are not read. */
export const format: TranscriptFormat = {
  recordsOf(line) {
    const { content, model } = asObject(line.message);
    // Claude words its own notices, such as an API error, as the model's.
    if (line.type === 'assistant') return model === '<synthetic>' ? [] : objectsIn(content).flatMap(blockRecords);
    if (line.type === 'attachment') return queuedPrompt(asObject(line.attachment));
    if (line.type !== 'user' || line.isMeta || line.isCompactSummary) return [];
    const results = objectsIn(content).filter(({ type }) => type === 'tool_result');
    return results.length ? results.map(resultRecord) : promptRecords(textOf(content));
  },
};

/** A prompt that the user typed while the model was at work. */
const queuedPrompt = ({ type, commandMode, prompt, isMeta }: JsonObject): SessionRecord[] =>
  type === 'queued_command' && commandMode === 'prompt' && !isMeta ? promptRecords(textOf(prompt)) : [];

function promptRecords(text: string): SessionRecord[] {
  if (PLUMBING.test(text)) return [];
  const [, name, args = ''] = SLASH_COMMAND.exec(text) ?? [];
  return textRecord('prompt', name ? `${name} ${args}`.trim() : text);
}
