import path from 'node:path';
import { allOptions } from '../../adapter/convert/options.ts';
import { type Diagnostic, error } from '../../model/diagnostic.ts';
import { isObject } from '../../model/json.ts';
import { EXPECTED_VALUE, fitsOption } from '../../model/options.ts';
import type { Locate, Plugin } from '../../model/plugin.ts';
import { TOOL_NAMES } from '../../model/tools.ts';
import { suggest } from '../../util/suggest.ts';
import type { Case, CaseStep } from './types.ts';

const NEEDED: Record<string, string[]> = {
  Bash: ['command'],
  Write: ['file_path', 'content'],
  Edit: ['file_path', 'old_string', 'new_string'],
  Read: ['file_path'],
  Glob: ['pattern'],
  Grep: ['pattern'],
  Agent: ['prompt'],
};

/** What the schema cannot say of a case's settings. */
export function checkCase(settings: Partial<Case>, plugin: Plugin, at: Locate, diagnostics: Diagnostic[]): void {
  const { files, after, programs, env, options = {} } = settings;
  const refuse = (key: string, names: object | undefined, isBad: (name: string) => boolean, fix: string) => {
    for (const name of Object.keys(names ?? {}).filter(isBad))
      diagnostics.push(error('bad-value', `${key} cannot have "${name}".`, fix, at(key, name)));
  };
  const leaves = (file: string) => path.isAbsolute(file.replace(/^~\//, '')) || file.split(/[/\\]/).includes('..');
  const inside = 'Give a path inside the project, or inside HOME after `~/`.';
  refuse('files', files, leaves, inside);
  refuse('after', after, leaves, inside);
  refuse('programs', programs, (name) => !/^\w[\w.+-]*$/.test(name), "Give a program's name, with no folder.");
  refuse('env', env, (name) => !/^[A-Za-z_]\w*$/.test(name), 'Use letters, digits and underscores.');
  refuse('env', env, (name) => name === 'HOME' || name === 'HOOKWRIGHT_TRACE', 'Remove it: each case gets its own.');
  checkPatterns(after, (key) => at('after', key), diagnostics);

  const declared = allOptions(plugin);
  const known = Object.keys(declared);
  for (const [name, value] of Object.entries(options)) {
    const bad = (message: string, fix: string) =>
      diagnostics.push(error('bad-value', message, fix, at('options', name)));
    const option = known.includes(name) && declared[name];
    if (!option)
      bad(
        `There is no option "${name}".`,
        known.length ? suggest(name, known) : 'Declare it under `options` in the registry.',
      );
    else if (!fitsOption(option, value))
      bad(
        `The option ${name} must be ${EXPECTED_VALUE[option.type]}.`,
        'Correct it. To try a wrong value, put it under `config`.',
      );
    else if (option.locked && !option.project) bad(`The option ${name} is locked, so nobody can set it.`, 'Remove it.');
  }
}

/** And of a step. */
export function checkStep(step: CaseStep, { hooks }: Plugin, at: Locate, diagnostics: Diagnostic[]): void {
  const { kind, value, input, expect = {} } = step;
  const misplaced = [
    ...(kind !== 'tool' && kind !== 'event' && Object.keys(input).length ? ['input'] : []),
    ...(kind === 'tool' ? [] : (['output', 'fails'] as const).filter((key) => step[key] !== undefined)),
  ];
  for (const key of misplaced)
    diagnostics.push(error('bad-combination', `A "${kind}" step takes no "${key}".`, 'Remove it.', at(key)));

  const onlyOn = { output: ['tool', 'event'], env: ['start'] };
  for (const [key, kinds] of Object.entries(onlyOn)) {
    if (!(key in expect) || kinds.includes(kind)) continue;
    const fix = `Expect it of a "${kinds[0]}" step.`;
    diagnostics.push(error('bad-combination', `A "${kind}" step has no "${key}" to expect.`, fix, at('expect', key)));
  }

  if (kind === 'tool') {
    // Any other name may be a host's own tool, but a near miss would pass with no hook run.
    const fix = suggest(value, TOOL_NAMES);
    if (!TOOL_NAMES.some((name) => name === value) && fix.startsWith('Did you mean') && !value.includes('_'))
      diagnostics.push(error('bad-value', `There is no tool "${value}".`, fix, at('tool')));
    for (const key of Object.hasOwn(NEEDED, value) ? (NEEDED[value] as string[]) : []) {
      if (typeof input[key] !== 'string')
        diagnostics.push(error('missing-key', `${value} needs text in input.${key}.`, 'Add it.', at('input', key)));
    }
  }

  const ids = hooks.map(({ id }) => id);
  for (const key of ['fired', 'silent'] as const) {
    for (const id of [expect[key] ?? []].flat().filter((each) => !ids.includes(each)))
      diagnostics.push(error('bad-value', `There is no hook "${id}".`, suggest(id, ids), at('expect', key)));
  }
  checkPatterns({ ...expect, input: undefined, env: undefined }, (key) => at('expect', key), diagnostics);
}

function checkPatterns(rules: object | undefined, at: Locate, diagnostics: Diagnostic[]): void {
  for (const [key, rule] of Object.entries(rules ?? {})) {
    try {
      if (isObject(rule) && rule.matches) new RegExp(String(rule.matches));
    } catch (cause) {
      diagnostics.push(error('bad-value', `${(cause as Error).message}.`, 'Correct it, or use `contains`.', at(key)));
    }
  }
}
