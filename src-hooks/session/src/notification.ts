import { clip, oneLine } from 'lib/text/text.ts';

/** The escape sequence that makes this terminal show a desktop notification. */
export function notification(rawTitle: string, rawBody: string, env: NodeJS.ProcessEnv): string {
  const title = field(rawTitle, 80);
  const body = field(rawBody, 240);
  if (env.KITTY_WINDOW_ID || env.TERM === 'xterm-kitty') return `\x1b]99;;${title}: ${body}\x1b\\`;
  // LC_TERMINAL is how iTerm2 shows through ssh.
  if (env.TERM_PROGRAM === 'iTerm.app' || env.LC_TERMINAL === 'iTerm2' || env.WT_SESSION) {
    return `\x1b]9;${title}: ${body}\x07`;
  }
  return `\x1b]777;notify;${title};${body}\x07`;
}

/** A semicolon would start the sequence's next field. */
function field(text: string, max: number): string {
  return clip(oneLine(text).replaceAll(';', ','), max);
}
