import type { Command, InstalledCopy } from '../adapter/installs/types.ts';
import { shQuote } from '../util/quote.ts';

export const commandLine = (command: Command): string =>
  command.map((word) => (/^[\w@./:-]+$/.test(word) ? word : shQuote(word))).join(' ');

/** A sentence that has the user run these, or the sentence that stands in for them. */
export const toRun = (...commands: (Command | string)[]): string =>
  typeof commands[0] === 'string' ? commands[0] : `Run \`${(commands as Command[]).map(commandLine).join(' && ')}\`.`;

/** How to make a copy equal to the built plugin in `builtDir`. */
export function updateAdvice({ update, remote, dir }: InstalledCopy, builtDir: string): string {
  if (typeof update === 'string') return update;
  if (!update.length) return `It runs from ${dir}: bring that folder up to date, or install ${builtDir} in its place.`;
  return `${remote ? 'Publish the output, or pull what was published. ' : ''}${toRun(...update)}`;
}
