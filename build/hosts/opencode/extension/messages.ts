import type { Message, MessageInfo, Part, PluginInput } from './api.ts';

/** Marks the text by which we refuse a stop, so that no plugin takes it for a prompt. */
export const REFUSAL_METADATA = { hookwright: 'stop-feedback' };
export const isRefusal = ({ metadata }: Part): boolean => metadata?.hookwright === REFUSAL_METADATA.hookwright;

/** What the user typed, or the model said. Empty for a message that OpenCode or a plugin has made up. */
export const textOf = (parts: Part[]): string =>
  parts.flatMap(({ type, synthetic, text = '' }) => (type === 'text' && !synthetic ? text : [])).join('\n');

/** Oldest first. With a limit, the newest so many. */
export async function messagesOf({ client }: PluginInput, id: string, limit?: number): Promise<Message[]> {
  return (await client.session.messages({ path: { id }, query: { limit } })).data ?? [];
}

/** A text for the model alone, to go after these parts of a message. */
export function contextPart({ id: messageID, sessionID }: MessageInfo, parts: Part[], text: string): Part {
  // OpenCode orders a message's parts by their ids.
  const lastId = ['prt_', ...parts.map(({ id }) => id)].sort().at(-1);
  return {
    id: `${lastId}${Math.random().toString(36).slice(2, 8)}`,
    sessionID,
    messageID,
    type: 'text',
    text,
    synthetic: true,
  };
}

/** Stores a new or changed part, so that later requests and a resumed session have it too. */
export async function savePart({ client }: PluginInput, part: Part): Promise<void> {
  await client._client.patch({
    url: `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`,
    body: part,
  });
}
