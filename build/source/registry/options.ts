import { type Diagnostic, error } from '../../model/diagnostic.ts';
import { EXPECTED_VALUE, fitsOption, type Options, optionVariable } from '../../model/options.ts';
import type { Registry } from './registry.ts';

/** Checks that each option's keys make sense together. */
export function readOptions({ fields, at }: Registry, diagnostics: Diagnostic[]): Options {
  const options = (fields.options ?? {}) as Options;
  const variables = new Map<string, string>();
  for (const [name, option] of Object.entries(options)) {
    const refuse = (message: string, fix: string, ...key: string[]) =>
      diagnostics.push(error('bad-combination', message, fix, at('options', name, ...key)));
    const hasDefault = option.default !== undefined;
    if (option.secret && hasDefault && option.default !== '')
      refuse(`The default of the secret "${name}" would ship to every user.`, 'Remove it.', 'default');
    else if (hasDefault && !fitsOption(option, option.default))
      refuse(`The default of "${name}" must be ${EXPECTED_VALUE[option.type]}.`, 'Correct it, or the type.', 'default');
    if (option.secret && (option.project || option.locked))
      refuse(`Only a user can set the secret "${name}".`, 'Remove `project` and `locked`.', 'secret');
    if (Object.hasOwn(fields.config ?? {}, name))
      refuse(`"${name}" is in both \`options\` and \`config\`.`, 'Remove it from `config`.');

    const twin = variables.get(optionVariable(name));
    if (twin) refuse(`Scripts would get both "${twin}" and "${name}" as ${optionVariable(name)}.`, 'Rename one.');
    variables.set(optionVariable(name), name);
  }
  return options;
}
