import { BEYOND_ASCII, type Mark, type Marks, regexOfMark } from '../../model/marks.ts';
import { psQuote, shQuote } from '../../util/quote.ts';

/** A `case` pattern for text that holds any one of these sequences. */
export const shPattern = (choices: readonly Marks[]): string =>
  choices.map((marks) => `*${marks.map(shMark).join('*')}*`).join(' | ');

function shMark(mark: Mark): string {
  if (typeof mark === 'string') return shQuote(mark);
  const escaped = (choice: string) => choice.replace(/\W/g, '\\$&');
  const oneOf = (choice: string) => (choice.length > 1 ? `[${escaped(choice)}]` : escaped(choice));
  return mark.map((choice) => (choice === BEYOND_ASCII ? '[!\\ -~]' : oneOf(choice))).join('');
}

/** The same for PowerShell's `-cmatch`. Each mark is taken where it first occurs, so the time grows only with the text. */
export function psPattern(choices: readonly Marks[]): string {
  return psQuote(
    `(?s)^(?:${choices.map((marks) => marks.map((mark) => `(?>.*?${regexOfMark(mark)})`).join('')).join('|')})`,
  );
}
