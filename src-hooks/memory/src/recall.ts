import { numberSetting } from 'lib/settings/settings.ts';
import { clip } from 'lib/text/text.ts';
import { presentNote } from './note.ts';
import { excerpt } from './search/passages.ts';
import type { Hit } from './search/search.ts';
import { RECALL_MARK } from './usage.ts';

const HEADING = `${RECALL_MARK}. These notes may be out of date. If you rely on one, cite its [[link]] in your answer.`;
const POINTER = '(given earlier in this session)';
const MIN_NOTE_CHARS = 350;

export function recallSettings(config: Record<string, unknown>) {
  return { maxNotes: numberSetting(config, 'recallNotes', 10), maxChars: numberSetting(config, 'recallChars', 10_000) };
}

/**
 * The text for the model, and the keys of the passages that it holds. `shown` has the keys from earlier prompts.
 * A note is only pointed to when the model already has every passage that it would get now.
 */
export function presentRecall(
  vault: string,
  hits: Hit[],
  { maxChars, shown }: { maxChars: number; shown: string[] },
): { context: string; given: string[] } {
  const labelOf = (hit: Hit) => `\n\n${presentNote(vault, hit.path, '')}`;
  let room = maxChars - HEADING.length;
  // With little room, one note that can be read is worth more than three scraps.
  const kept = hits.slice(0, Math.max(1, Math.floor(room / MIN_NOTE_CHARS)));
  room -= kept.map(labelOf).join('').length;

  const texts = new Map<Hit, string>();
  const given: string[] = [];
  // The shortest go first, so that the long ones share the room that those leave.
  for (const hit of [...kept].sort((a, b) => a.passages.length - b.passages.length)) {
    const { text, positions } = excerpt(hit.passages, Math.floor(room / (kept.length - texts.size)));
    // The stamp is part of the key, so a note that was edited is given again.
    const keys = positions.map((position) => `${hit.stamp}:${position}:${hit.path}`);
    const isKnown = keys.length > 0 && keys.every((key) => shown.includes(key));
    texts.set(hit, isKnown ? POINTER : text);
    room -= isKnown ? POINTER.length : text.length;
    given.push(...keys);
  }
  const sections = kept.map((hit) => labelOf(hit) + texts.get(hit));
  return { context: clip(HEADING + sections.join(''), maxChars), given };
}
