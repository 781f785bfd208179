/** One line with no control or text-direction characters, so it cannot act on a terminal or pose as a new entry. */
export function oneLine(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, '')
    .trim();
}

/** At most `max` UTF-16 units, which is how hosts count. A cut ends in an ellipsis and splits no character. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return max < 1 ? '' : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** A Markdown list of the first `max` items, which says how many it left out. */
export function bullets(items: string[], max: number): string {
  const lines = items.slice(0, max).map((item) => `- ${clip(oneLine(item), 200)}`);
  if (items.length > max) lines.push(`- and ${items.length - max} more`);
  return lines.join('\n');
}

/** Joins texts within `max` units in all. Short ones stay whole, and the long ones share what is left. */
export function fit(texts: string[], max: number): string {
  const fitted = [...texts];
  let room = max - 2 * (texts.length - 1);
  const shortestFirst = [...texts.entries()].sort(([, a], [, b]) => a.length - b.length);
  for (const [done, [position, text]] of shortestFirst.entries()) {
    const kept = clip(text, Math.floor(room / (texts.length - done)));
    fitted[position] = kept;
    room -= kept.length;
  }
  return fitted.filter(Boolean).join('\n\n');
}
