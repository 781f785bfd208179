const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`;
const COMMENT = new RegExp(`((?:^|[\\s[,])(?:${QUOTED}))|(?:^|\\s)#.*`, 'g');
const FLOW_ITEM = new RegExp(`${QUOTED}|[^\\s,[\\]][^,[\\]]*`, 'g');

/**
 * The values of a top-level property: one for a scalar, several for a list.
 * Not a YAML library, because loading one takes a prompt past its time budget, and because a mistake in some other
 * property should not hide the note.
 */
export function property(frontMatter: string, name: string): string[] {
  const entry = new RegExp(`^["']?${name}["']?[ \\t]*:(.*(?:\\n(?:[ \\t#-].*|$))*)`, 'im').exec(frontMatter)?.[1];
  if (!entry) return [];
  const lines = entry.split('\n').map((line) => line.replace(COMMENT, '$1').trim());
  const text = lines.join(' ').trim();
  let items = [text.replace(/^[|>][+-]? /, '')];
  if (text.startsWith('[')) items = text.match(FLOW_ITEM) ?? [];
  if (text.startsWith('- ')) items = lines.map((line) => line.replace(/^-/, ''));
  return items.map((item) => unquote(item.trim())).filter(Boolean);
}

function unquote(item: string): string {
  if (/^'.*'$/.test(item)) return item.slice(1, -1).replaceAll("''", "'");
  if (/^".*"$/.test(item)) return item.slice(1, -1).replace(/\\(.)/g, '$1');
  return item === 'null' || item === '~' ? '' : item;
}
