// Reads the common forms of PowerShell. No parser for it is small enough to ship in a hook, so whatever this does not
// follow is marked as dynamic.
import { afford, costOf, mayRead, type OpenedFile, type Place, record } from './reading.ts';
import { runProgram } from './run.ts';
import { assign, childScope, folderAt, maybe, variable } from './scope.ts';
import { IS_WINDOWS, withUsualRoot } from './spelling.ts';
import { bareName, guessed, joinWords, known, splitAtBlanks, type Word } from './word.ts';

interface Cursor {
  text: string;
  at: number;
}

interface Statement {
  words: Word[];
  redirects: OpenedFile[];
  /** It starts with a value, such as a string or a variable, where a command would start with a name. */
  isExpression: boolean;
  /** It follows the call operator `&` or `.`, which makes a command of any value. */
  isCalled: boolean;
  /** The variable that it sets. */
  target?: string;
}

const KEYWORDS =
  /^(if|elseif|else|for|foreach|while|do|until|switch|try|catch|finally|function|filter|param|begin|process|end|trap|break|continue|exit|throw)$/i;

const BLANK = /(?:[^\S\n]|`\r?\n)+|<#[\s\S]*?(?:#>|$)|#.*/y;
const SEPARATOR = /&&|\|\||[;|&\n]/y;
const CALL = /&(?!&)|\.(?=\s)|return\s/iy;
const ASSIGNMENT = /(?:\[\w+\])?\$([\w:]+)[ \t]*([-+*/]?)=/y;
const REDIRECT = /[\d*]?(>>?)(&\d)?[ \t]*/y;
const HERE_STRING = /@(['"])\r?\n([\s\S]*?)(?:\r?\n\1@|$)/y;
const SINGLE_QUOTED = /'([^']*(?:''[^']*)*)('?)/y;
const VARIABLE = /\$(?:\{([^{}]*)\}|((?:env:)?\w+))/iy;
const OPENING = /[$@]?[({]/y;
const PLAIN = /[^\s;|&(){}'"`$>,]+|\$/y;
const PLAIN_IN_QUOTES = /[^"`$]+|\$/y;

export function readPowerShell(script: string, place: Place): void {
  // PowerShell takes typographic quotes and dashes for the plain ones.
  const text = script
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201e]/g, '"')
    .replace(/[\u2013-\u2015]/g, '-');
  const cursor = { text, at: 0 };
  readBlock(cursor, place);
  if (cursor.at < text.length) place.reading.isIncomplete = true;
}

function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = cursor.at;
  const match = pattern.exec(cursor.text);
  if (match) cursor.at = pattern.lastIndex;
  return match;
}

/** Reads statements up to a closing bracket, or the end. */
function readBlock(cursor: Cursor, place: Place): void {
  let piped: Word | undefined;
  for (;;) {
    const output = runStatement(readStatement(cursor, place), { ...place, input: { text: piped } });
    const separator = take(cursor, SEPARATOR);
    if (!separator) return;
    piped = separator[0] === '|' ? output : undefined;
  }
}

function readStatement(cursor: Cursor, place: Place): Statement {
  const statement: Statement = { words: [], redirects: [], isExpression: false, isCalled: false };
  const { words } = statement;
  for (;;) {
    if (take(cursor, BLANK)) continue;
    if (!words.length && !statement.isCalled) {
      const assignment = take(cursor, ASSIGNMENT);
      if (assignment) {
        const name = assignment[1]?.toUpperCase() ?? '';
        if (assignment[2]) assign(place.scope, name, undefined);
        else statement.target = name;
        continue;
      }
      const call = take(cursor, CALL);
      if (call) {
        statement.isCalled = call[0].length === 1;
        continue;
      }
      statement.isExpression = /^(?:['"$@({[!-]|\d+\b)/.test(cursor.text.slice(cursor.at, cursor.at + 12));
    }
    const redirect = take(cursor, REDIRECT);
    if (redirect?.[2] || take(cursor, /,/y)) continue;
    const word = readWord(cursor, place);
    if (!word) return statement;
    if (!redirect) words.push(word);
    else if (word.text.toLowerCase() !== '$null') {
      statement.redirects.push({
        operator: redirect[1] ?? '>',
        target: asPath(word, place),
        cwd: place.scope.cwd.text,
      });
    }
  }
}

function readWord(cursor: Cursor, place: Place): Word | undefined {
  const here = take(cursor, HERE_STRING);
  if (here) {
    const text = here[2] ?? '';
    const expands = here[1] === '"' && text.includes('$');
    if (expands && text.includes('$(')) place.reading.isIncomplete = true;
    return { text, dynamic: expands };
  }
  const isSplat = cursor.text[cursor.at] === '@';
  const pieces: Word[] = [];
  for (let piece = readPiece(cursor, place, false); piece; piece = readPiece(cursor, place, false)) pieces.push(piece);
  if (!pieces.length) return undefined;
  const word = joinWords(pieces, '');
  return isSplat ? guessed(word.text) : word;
}

function readPiece(cursor: Cursor, place: Place, isQuoted: boolean): Word | undefined {
  const { text, at } = cursor;
  const { reading } = place;
  if (!mayRead(reading)) {
    cursor.at = text.length;
    return undefined;
  }
  if (text[at] === '`' && (isQuoted || !/[\r\n]/.test(text[at + 1] ?? ''))) {
    cursor.at += 2;
    const escaped = text[at + 1] ?? '';
    return known({ n: '\n', t: '\t', r: '\r' }[isQuoted ? escaped : ''] ?? escaped);
  }
  const name = take(cursor, VARIABLE);
  if (name) {
    const key = (name[1] ?? name[2] ?? '').toUpperCase().replace(/^ENV:(HOME|USERPROFILE)$/, 'HOME');
    const value = variable(place.scope, key);
    const hasMember = !isQuoted && /[.[]/.test(text[cursor.at] ?? '');
    return value && !hasMember && afford(reading, costOf([value])) ? value : guessed(name[0]);
  }
  if ((!isQuoted || text.startsWith('$(', at)) && take(cursor, OPENING)) {
    reading.depth += 2;
    maybe(place.scope, (scope) => readBlock(cursor, { ...place, scope }));
    reading.depth -= 2;
    if (!take(cursor, /[)}]/y)) reading.isIncomplete = true;
    return guessed(text.slice(at, cursor.at));
  }
  if (!isQuoted && text[at] === '"') return readDoubleQuoted(cursor, place);
  const single = !isQuoted && take(cursor, SINGLE_QUOTED);
  if (single) {
    if (!single[2]) reading.isIncomplete = true;
    return known(single[1]?.replaceAll("''", "'") ?? '');
  }
  const plain = take(cursor, isQuoted ? PLAIN_IN_QUOTES : PLAIN);
  return plain ? known(plain[0]) : undefined;
}

function readDoubleQuoted(cursor: Cursor, place: Place): Word {
  const pieces: Word[] = [];
  cursor.at++;
  for (;;) {
    const piece = take(cursor, /""/y) ? known('"') : readPiece(cursor, place, true);
    if (!piece) break;
    pieces.push(piece);
  }
  if (!take(cursor, /"/y)) place.reading.isIncomplete = true;
  return joinWords(pieces, '');
}

/** Returns the statement's value, if it is a plain one. */
function runStatement({ words, redirects, isExpression, isCalled, target }: Statement, outer: Place): Word | undefined {
  const place = { ...outer, redirects };
  const [first, ...args] = words;
  const isValue = isExpression && !isCalled;
  const value = isValue && !args.length ? first : undefined;
  if (target) assign(place.scope, target, value && [value]);
  if (!first || isValue || KEYWORDS.test(first.text) || first.text.startsWith('{')) {
    if (redirects.length) record(place, '', []);
    // A method can do anything, as `[IO.File]::Delete(…)` does.
    if (first && isValue && /(::|\.)\w{1,99}\(/.test(first.text)) record(place, first.text.slice(0, 200), [], true);
    // In `foreach ($line in git log)` a command follows the word `in`.
    if (isValue && args[0]?.text === 'in' && /^[a-z]/i.test(args[1]?.text ?? '')) runProgram(args.slice(1), place);
    return value;
  }

  const name = canonicalName(bareName(first.text));
  runProgram([{ ...first, text: name }, ...args], place);
  const operands = args.filter(({ text }) => !/^-\w+$/.test(text));
  if (/^(cd|chdir|sl|pushd|popd|(Set|Push|Pop)-Location)$/.test(name)) {
    place.scope.cwd = folderAt(place.scope.cwd, operands[0] && asPath(operands[0], place));
  } else if (name === 'iex' || name === 'Invoke-Expression') {
    const script = operands.length ? joinWords(operands) : place.input?.text;
    if (script) place.reading.readScript('powershell', script, place);
    else record(place, '', [], true);
  } else if (/^(start|saps|Start-Process)$/.test(name)) startProcess(args, place);
  return /^(echo|Write-Output)$/.test(name) ? joinWords(args, '\n') : undefined;
}

function startProcess(args: Word[], place: Place): void {
  const isOwn = ({ text }: Word) => /^-(FilePath|ArgumentList|Args|Wait|NoNewWindow|PassThru)$/i.test(text);
  const [program, ...rest] = args.filter((arg) => !isOwn(arg));
  if (!program) return;
  const words = rest.flatMap(({ text }) => splitAtBlanks(guessed(text.replace(/[@(),'"]/g, ' '))));
  runProgram([program, ...words], { ...place, scope: childScope(place.scope) }, true);
}

/** Names have no case in PowerShell, so each gets one spelling: `git`, and `Remove-Item` for a cmdlet. */
function canonicalName(name: string): string {
  const lower = name.toLowerCase();
  const isCmdlet =
    /^(add|clear|copy|get|invoke|move|new|out|pop|push|remove|rename|select|set|start|stop|tee|test|write)-[a-z]+$/;
  if (!isCmdlet.test(lower)) return lower.includes('-') ? name : lower;
  const capital = (part: string) => part.toUpperCase();
  return lower.replace(/\b\w|(?<=child)i(?=tem)|(?<=item)p|(?<=web)r|(?<=rest)m|(?<=execution)p/g, capital);
}

function asPath(word: Word, { scope }: Place): Word {
  return powerShellPath(word, variable(scope, 'HOME')?.text);
}

/** PowerShell's commands read `\`, `~` and wildcards themselves, quoted or not, and on every system. */
export function powerShellPath({ text, dynamic }: Word, home = '~'): Word {
  const slashed = withUsualRoot(text.replace(/^~(?=$|[\\/])/, () => home)).replaceAll('\\', '/');
  // `\a\file` is on the current drive, and must not come to look like Git Bash's `/a/file` on drive A:.
  const file = IS_WINDOWS ? slashed.replace(/^\/(?!\/)/, '/./') : slashed;
  return { text: file, dynamic, glob: /[*?]/.test(file) ? file : undefined };
}
