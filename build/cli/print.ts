import pc from 'picocolors';
import { type Diagnostic, placeOf } from '../model/diagnostic.ts';

// picocolors would also colour a pipe under CI, which breaks tools that read it.
export const colors = pc.createColors(
  pc.isColorSupported && (process.stdout.isTTY === true || Boolean(process.env.FORCE_COLOR)),
);

/** Names and values come from files, and must not be able to drive the terminal. */
export const plain = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`);

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map((each) => {
      const label = (each.severity === 'error' ? colors.red : colors.yellow)(`${each.severity} ${each.code}`);
      return `${colors.bold(plain(placeOf(each)))}${label}: ${plain(each.message)}\n  ${plain(each.fix)}\n`;
    })
    .join('');
}
