// Some of a hook's input takes work to provide, so it is provided only to a program that may read it. A wrong yes
// costs a little time, and a wrong no breaks the hook, so any doubt is a yes.
import type { Plugin, SourceFile } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { type Code, someMatch } from './code.ts';
import type { Reach } from './reach.ts';

/** It runs code whose name it works out at run time, which may be any of the plugin's. */
const LOADS_BY_NAME: Record<Code['language'], RegExp> = {
  js: /\b(?:require|import)\(\s*(?!["'][^"']*["']\s*\))|\bnew Worker\(|\beval\(/,
  python: /\b(?:importlib|runpy|__import__|sys\.path|exec\()/,
  shell:
    /(?:^|[\s;&|(])(?:source|\.|(?:ba|z)?sh|node|bun|python[\d.]*|uv run) +(?:-\S+ +)*\S*\$[{(]?[\w@]+[})]?"?(?:\.\w+"?)?(?:[\s;)]|$)/m,
  other: /\b(?:require|load|include|do)\b|^\s*[.&] /m,
};
/** It may give its input to another process, or to a server. */
const PASSES_INPUT_ON = new RegExp(
  [
    /\bstdio: *\[?["']inherit|\bstdin\??\.(?:write|end|pipe)\(|\b(?:spawn|exec)\w*\([^;]{0,300}\binput\b/,
    /\bsubprocess\.\w+\([^\n]*\n?[^\n]*\b(?:input|stdin) *=|\bcommunicate\(\w|\bos\.exec\w+\(/,
    /\b(?:fetch|https?\.request|urlopen|requests\.post|httpx\.post)\(/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Programs that make nothing of a hook's input by themselves. What they are told to do is in the hook's own code. */
const PLAIN_PROGRAMS = new Set(
  `awk base64 basename bash break bun case cat cd chmod command continue cp cut date declare dirname echo env esac exit
  export false fi find for function git grep head jq kill local ls mkdir mktemp mv node perl printf pwd pwsh python
  python3 read readonly return rm ruby sed set sh shift sleep sort source tail tee test touch tr trap true type umask
  uname uniq unset wait wc which zsh do done then else`.split(/\s+/),
);
const READS_STDIN = /\$\((?:cat(?: -| \/dev\/stdin)?|< ?\/dev\/stdin)\b|\$\(cat\)|^\s*(?:IFS= )?read\b|^\s*cat *>/m;
const PROGRAM = String.raw`(?:(?:exec|if|then|else|elif|do|while|until|nohup|env|timeout \S+|!|\w+=[^\s(]*) +)*([\w$"/.{}~-]+)`;
/** Where a program begins. The end leaves out assignments, the patterns of a `case` and the names of functions. */
const ANY_PROGRAM = new RegExp(String.raw`(?:^|[;&|]|\$\()[ \t]*${PROGRAM}(?=[ \t;&]|$)`, 'gm');
const PIPED_PROGRAM = new RegExp(
  String.raw`\b(?:echo|printf)\b[^\n|]*\$[^\n|]*\| *${PROGRAM}|(?:^|\$\()[ \t]*${PROGRAM}[^\n]*<<<`,
  'gm',
);
/** Here-documents, and quoted text that is more than a path. */
const SHELL_DATA = /<<-? *['"]?(\w+)[\s\S]*?^\s*\1$|'[^']*'|"(?:[^"\\]|\\.)*"/gm;

/** Whether a script or command may read this key of its input, in its own code or in any that it runs. */
export function mayReadInputKey(key: string, reach: Reach, { files }: Plugin): boolean {
  const { spelling, namesKey, isNamedIn } = searchFor(key);
  if (someMatch(reach.code, spelling)) return true;

  // These are bundles, compiled programs and languages that are not followed.
  const read = new Set(reach.code.map(({ path }) => path));
  const unread = [...reach.files].flatMap((file) => (!read.has(file) && byPath(files).get(file)) || []);
  if (unread.some((file) => namesKey(file) || (file.executable && file.content.includes(0)))) return true;

  if (reach.code.some((code) => passesInputOn(code, reach))) return true;
  return reach.code.some((code) => someMatch([code], LOADS_BY_NAME[code.language])) && isNamedIn(files);
}

// Every hook asks about the same few keys, so each file is searched once for each.
const searchFor = memoize((key: string) => {
  const spelling = new RegExp(key.replaceAll('_', '_?'), 'i');
  const namesKey = memoize(
    ({ path, content }: SourceFile) => !path.endsWith('.md') && spelling.test(content.toString('latin1')),
    new WeakMap(),
  );
  return { spelling, namesKey, isNamedIn: memoize((files: SourceFile[]) => files.some(namesKey), new WeakMap()) };
});
const byPath = memoize((files: SourceFile[]) => new Map(files.map((file) => [file.path, file])), new WeakMap());

function passesInputOn(code: Code, reach: Reach): boolean {
  if (code.language !== 'shell') return someMatch([code], PASSES_INPUT_ON);
  const { text } = code;
  if (/\bpython[\d.]* +-m /.test(text)) return true;
  const line = text.replace(SHELL_DATA, (data) => (/^"[^\s;&|]*"$/.test(data) ? data : '"$data"'));
  // Until the script has read its input, each program that it starts can.
  const receivers = [...line.matchAll(READS_STDIN.test(text) ? PIPED_PROGRAM : ANY_PROGRAM)];
  return receivers.some(([, first, second]) => !isKnown(first ?? second ?? '', reach));
}

/** A plain program, or a file or function of the hook's own. */
function isKnown(word: string, { code, files }: Reach): boolean {
  const name = word.replaceAll('"', '').split('/').at(-1) ?? '';
  if (!/[a-z]/i.test(name) || PLAIN_PROGRAMS.has(name)) return true;
  const isFunction = code.some(({ text }) => text.includes(`${name}()`) || text.includes(`function ${name}`));
  return isFunction || [...files].some((file) => `/${file}`.endsWith(`/${name}`));
}
