import { optionVariable } from '../../model/options.ts';

// Claude pastes an option's value in place of `${user_config.KEY}`. We put its variable there, so the value stays text.

const REFERENCE = /\$\{user_config\.([\w-]+)\}/g;

export const optionsNamedIn = (text: string): string[] =>
  [...text.matchAll(REFERENCE)].map(([, name]) => name as string);

/** For an argument or a variable's value, whose placeholders the launcher fills in. */
export const withPlaceholders = (text: string): string =>
  text.replace(REFERENCE, (_, name) => `\${${optionVariable(name)}}`);

/** For a shell line, where the spelling depends on the quotes that are open. */
export function withVariables(line: string, shell: 'posix' | 'powershell'): string {
  const tokens = new RegExp(`${shell === 'posix' ? '\\\\' : '`'}["\\\\]|['"]|${REFERENCE.source}`, 'g');
  let quote = '';
  return line.replace(tokens, (token, name?: string) => {
    if (name === undefined) {
      if (token.length === 1 && (!quote || quote === token)) quote = quote ? '' : token;
      return token;
    }
    if (shell === 'powershell') {
      const variable = `\${env:${optionVariable(name)}}`;
      return quote === "'" ? `'+${variable}+'` : variable;
    }
    const variable = `\${${optionVariable(name)}}`;
    return quote === '"' ? variable : `${quote}"${variable}"${quote}`;
  });
}
