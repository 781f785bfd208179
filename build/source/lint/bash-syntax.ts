// A `command` runs in /bin/sh. On macOS that is bash, so its author may never see it fail. On Debian and Ubuntu it is dash.

const KEYWORDS = /(?<=^|[\s;&|(])(?:\[\[|source|pushd|shopt|declare|mapfile|echo -e)(?= )|(?<=o )pipefail\b/;
const OPERATORS = /<<<|&>|[<>]\(|\$'|(?<=\w)=\(|(?<=\[ [^\]\n]{1,200} )==(?= )/;
const EXPANSIONS = /\$\{\w+(?:\/|\^|,|:\d|\[)/;

/** What bash has and `sh` lacks. It matches inside quotes too. */
export const ONLY_BASH = new RegExp([KEYWORDS, OPERATORS, EXPANSIONS].map(({ source }) => source).join('|'), 'm');

const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*\\?["']?(\w+)["']?[\s\S]*?(?:^[ \t]*\1$|(?![\s\S]))/;
/** It may hold a command that has quotes of its own. */
const DOUBLE_QUOTED = /"(?:[^"\\$]|\\[\s\S]|\$\((?:[^()"]|"[^"]{0,200}"){0,200}\)|\$)*"?/;
const SINGLE_QUOTED = /'[^']*'?/;
const COMMENT_OR_ESCAPE = /(?<=^|\s)#.*|\\./;
const TEXT = new RegExp(
  [HERE_DOCUMENT, DOUBLE_QUOTED, SINGLE_QUOTED, COMMENT_OR_ESCAPE].map(({ source }) => source).join('|'),
  'gm',
);

/** The first piece of this shell code that only bash understands. */
export function bashSyntaxIn(code: string): { syntax: string; index: number } | undefined {
  // Code that looks at the shell's version, or starts bash again, knows what it is doing.
  if (!ONLY_BASH.test(code) || /BASH_VERSION|\bexec (\S*\/)?(env )?bash\b/.test(code)) return undefined;
  // Two things inside quotes still count: the quote of `$'…'`, and an expansion.
  const blank = (text: string) => {
    const kept = text[0] === "'" ? "'" : (text[0] === '"' && EXPANSIONS.exec(text)?.[0]) || '';
    return kept.padEnd(text.length, '_');
  };
  const match = ONLY_BASH.exec(code.replace(TEXT, blank));
  return match ? { syntax: match[0], index: match.index } : undefined;
}
