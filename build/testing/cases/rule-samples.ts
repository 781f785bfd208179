import { matchesAnyRule } from '../../guard/rules/index.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { CommandRule, FieldRule, PathRule, Rule } from '../../model/rule.ts';
import { shQuote } from '../../util/quote.ts';

/** What a sample call must hold for one rule to match it. */
export interface RuleSample {
  /** A command for a shell call to name, on a branch that is never taken. */
  command?: string;
  /** A file in the project. */
  file?: string;
  /** Fields of the tool's input. */
  fields?: JsonObject;
}

const FROM_BASE = { root: '/', home: '~/', project: '', cwd: '' };

/** A guess at what the rule matches. `isMatchedBy` tells whether the call that is made of it does. */
export function sampleFor(rule: Rule): RuleSample {
  if (rule.kind === 'command') return { command: commandFor(rule) };
  if (rule.kind === 'field') return { fields: fieldsFor(rule) };
  if (rule.kind === 'tool') return {};
  const file = fileFor(rule);
  const from = FROM_BASE[rule.base];
  return { command: `${rule.access === 'read' ? 'cat' : 'touch'} ${from}${word(file)}`, file: from ? undefined : file };
}

/** Whether any of the rules matches a step's call, in a project that has no files. */
export function isMatchedBy(rules: Rule[], input: JsonObject): boolean {
  const cwd = '/sample-project';
  try {
    return matchesAnyRule(rules, { cwd, ...input }, { projectDir: cwd, launchDir: cwd, hasCode: false });
  } catch {
    // The hook is then due too, as this is its error.
    return true;
  }
}

const word = (text: string) => (/^[\w./:@,+=-]+$/.test(text) ? text : shQuote(text));

function commandFor({ pattern }: CommandRule): string {
  const words = pattern.replace(/ \*$/, '').split(' ');
  return words.map((each) => word(each.replaceAll('*', '') || 'sample')).join(' ');
}

function fileFor({ text, pattern }: PathRule): string {
  const path = pattern
    .replaceAll('**/', '')
    .replace(/\[[!^].*?\]|\?/g, '_')
    .replace(/\[(.).*?\]/g, '$1')
    .replace(/\*+/g, 'sample');
  return /\/(\*\*)?\)$/.test(text) ? `${path}/sample.txt` : path;
}

function fieldsFor({ field, pattern }: FieldRule): JsonObject {
  const value = pattern.replaceAll('*', 'sample');
  return { [field]: field === 'url' ? `https://${value}/` : value };
}
