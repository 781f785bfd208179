import { isDeepStrictEqual } from 'node:util';
import { Document, isSeq, stringify, visit } from 'yaml';
import type { JsonObject } from '../model/hook.ts';
import type { NamedHook } from './hooks/index.ts';
import { orNothing } from './options.ts';

const STYLE = { lineWidth: 0, flowCollectionPadding: false, aliasDuplicateObjects: false, singleQuote: true } as const;

/** A registry as a person would write it: short lists on one line, and a blank line between hooks. */
export function registryText(keys: JsonObject, hooks: NamedHook[] = []): string {
  const blocks = hooks.map((hook) => {
    const text = yamlOf({ [hook.id]: keysOf(hook) });
    const lines = hook.off ? `${hook.off}\n${text}`.replace(/^(?=.)/gm, '# ') : text;
    return lines.replace(/(?<=^|\n)(?=[^\n])/g, '  ');
  });
  const hasLive = hooks.some(({ off }) => !off);
  return `${yamlOf(keys)}${blocks.length ? `\n${hasLive ? '' : '# '}hooks:\n${blocks.join('\n')}` : ''}`;
}

function keysOf({ keys, skip, alsoOn = [], byHost = {} }: NamedHook): JsonObject {
  const setting = (key: 'args' | 'env', empty: unknown) => {
    const others = Object.entries(byHost).filter(([, own]) => !isDeepStrictEqual(own[key], keys[key]));
    if (!others.length) return keys[key];
    return { all: keys[key], ...Object.fromEntries(others.map(([host, own]) => [host, own[key] ?? empty])) };
  };
  const event = alsoOn.length ? [keys.event, ...alsoOn] : keys.event;
  return { ...keys, event, args: setting('args', []), env: setting('env', {}), skip: orNothing(skip) };
}

function yamlOf(value: JsonObject): string {
  const document = new Document(value, STYLE);
  visit(document, (_, node) => {
    if (isSeq(node))
      node.flow = node.items.every((item) => !isSeq(item)) && /^\[[^{]{0,80}\]$/.test(JSON.stringify(node));
  });
  return stringify(document, STYLE);
}
