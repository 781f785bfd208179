import type { Finding, Host } from '../adapter/types.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import type { ResultKey } from '../model/results.ts';
import type { Code } from '../source/lint/code.ts';
import { seemsToReturn } from './results.ts';

/** The host's own limits that concern this hook. */
export function limitsOn(hook: HookDef, code: Code[], { spec }: Host, plugin: Plugin): Finding[] {
  // A key that the host drops whole is reported as that, and a background hook's answer is only logged.
  const delivers = (key: ResultKey) =>
    !hook.background && spec.events[hook.event]?.results[key] && seemsToReturn(key, hook, code);
  return (spec.limits ?? [])
    .filter(({ events }) => events?.includes(hook.event) ?? true)
    .filter(({ result }) => !result || delivers(result))
    .filter(({ sign }) => !sign || code.some(({ text }) => sign.test(text)))
    .filter(({ concerns }) => concerns?.(hook, plugin) ?? true)
    .map(({ finding }) => finding);
}
