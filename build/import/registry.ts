import { Document, isSeq, stringify, visit } from 'yaml';
import type { JsonObject } from '../model/hook.ts';
import type { ImportedHook } from './hook.ts';

const STYLE = { lineWidth: 0, flowCollectionPadding: false, aliasDuplicateObjects: false, singleQuote: true } as const;

/** A registry as a person would write it: short lists on one line, and a blank line between hooks. */
export function registryText(keys: JsonObject, hooks: (ImportedHook & { id: string })[] = []): string {
  const blocks = hooks.map(({ id, keys, dead }) => {
    const text = yamlOf({ [id]: keys });
    const lines = dead ? `Off, as it never ran. ${dead}\n${text}`.replace(/^(?=.)/gm, '# ') : text;
    return lines.replace(/(?<=^|\n)(?=[^\n])/g, '  ');
  });
  const hasLive = hooks.some(({ dead }) => !dead);
  return `${yamlOf(keys)}${blocks.length ? `\n${hasLive ? '' : '# '}hooks:\n${blocks.join('\n')}` : ''}`;
}

function yamlOf(value: JsonObject): string {
  const document = new Document(value, STYLE);
  visit(document, (_, node) => {
    if (isSeq(node))
      node.flow = node.items.every((item) => !isSeq(item)) && /^\[[^{]{0,80}\]$/.test(JSON.stringify(node));
  });
  return stringify(document, STYLE);
}
