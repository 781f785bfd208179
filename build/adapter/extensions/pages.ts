import type { CommandForm } from '../convert/conversion.ts';
import { MANUAL } from '../convert/page-fields.ts';

export const COMMAND_FORM: CommandForm = {
  keys: [MANUAL],
  placeholders: { $ARGUMENTS: '{{args}}' },
  // The host would run `!{…}` and read the file of `@{…}`, with no way to escape either. It has no numbered arguments.
  unfit: /[!@]\{|\{\{args\}\}|\$\d|\$ARGUMENTS\[/,
};

/**
 * The host takes `${name}` in an agent's text for an input, and the agent fails when that is missing. A shell variable
 * and a JavaScript template each have another spelling that means the same. `filled` are those that the host fills in.
 */
export function withoutInputs(body: string, filled: string[] = []): string {
  return body.replace(/\$\{(\w+)\}/g, (placeholder, name: string) => {
    if (filled.includes(placeholder)) return placeholder;
    return name === name.toUpperCase() ? `\${${name}:-}` : `\${ ${name} }`;
  });
}
