import { carriersOf } from '../hosts/support.ts';
import type { Host, Marks, NativeEvent } from '../hosts/types.ts';
import { matches } from '../model/matcher.ts';
import type { Entry } from './entries.ts';

/** What the launcher does: start the dispatcher, say nothing, or print this reply. */
export type Move = 'dispatch' | 'skip' | { reply: string };

/** The first rule whose marks the payload holds decides. */
export interface Shortcuts {
  rules: { any: Marks[]; move: Move }[];
  otherwise: Move;
}

const ALWAYS_DISPATCH: Shortcuts = { rules: [], otherwise: 'dispatch' };

/** The cases that the launcher can settle from the payload's text, with no Node. */
export function shortcutsFor(entry: Entry, host: Host): Shortcuts {
  const native = host.spec.natives?.[entry.native] ?? {};
  if (entry.kind === 'fixed') return fixedReplies(entry, native, host);
  return entry.kind === 'dispatch' && !entry.relay ? prefilter(entry, native) : ALWAYS_DISPATCH;
}

function fixedReplies(entry: Entry, { falseEvents, unsure, subjects, contextCap }: NativeEvent, host: Host): Shortcuts {
  // An event's later carriers bring it only in the cases that are unsure.
  const hooks = entry.hooks.filter((hook) => carriersOf(hook, host)[0]?.native === entry.native);
  const moveFor = (subject?: string): Move => {
    const texts = hooks.flatMap(({ action, matcher }) =>
      action.kind === 'context' && (subject === undefined || matches(matcher, subject)) ? [action.text] : [],
    );
    const context = [...new Set(texts)].join('\n\n');
    if (!host.spec.direct && context.length > (contextCap ?? context.length)) return 'dispatch';
    return context ? { reply: host.protocol.encode(entry.native, { context }) } : 'skip';
  };
  const rules: Shortcuts['rules'] = [];
  if (falseEvents) rules.push({ any: falseEvents, move: 'skip' });
  if (unsure) rules.push({ any: unsure, move: 'dispatch' });
  if (host.spec.direct || hooks.every((hook) => hook.matcher === undefined)) return { rules, otherwise: moveFor() };
  if (!subjects) return ALWAYS_DISPATCH;
  for (const [subject, any] of Object.entries(subjects)) rules.push({ any, move: moveFor(subject) });
  return { rules, otherwise: 'dispatch' };
}

/**
 * Skips Node for a shell call or prompt in which no hook's `contains` can be. JSON may write any character as
 * `\uXXXX`, and a few in other ways, so any `\u` starts Node, and only a stretch that has one spelling is looked for.
 */
function prefilter({ hooks }: Entry, { prefilter }: NativeEvent): Shortcuts {
  if (!prefilter) return ALWAYS_DISPATCH;
  const { textKey, shell } = prefilter;
  const candidates = shell ? hooks.filter((hook) => matches(hook.matcher, 'Bash')) : hooks;
  const stretches = candidates.flatMap((hook) => hook.contains?.map(plainStretch) ?? ['']);
  if (!stretches.length || stretches.includes('')) return ALWAYS_DISPATCH;

  // With the tool's key twice, one is inside the input, and could pose as the shell's.
  const doubt = [['\\u'], ...(shell ? [[shell.key, shell.key]] : [])];
  const held = [...new Set(stretches)].map((stretch) => [textKey, stretch]);
  const ruledOut = shell ? shell.marks.map((mark) => [mark, textKey]) : [[textKey]];
  return {
    rules: [
      { any: [...doubt, ...held], move: 'dispatch' },
      { any: ruledOut, move: 'skip' },
    ],
    otherwise: 'dispatch',
  };
}

const plainStretch = (literal: string): string =>
  literal.split(/[^ -~]|["\\/]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
