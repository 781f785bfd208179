import type { CommandLines, Folder } from '../../adapter/types.ts';
import { shortKey } from '../../model/hook-list.ts';
import { RUNTIME_DIR } from '../../model/plugin.ts';
import { psQuote, shQuote } from '../../util/quote.ts';

// Users read these lines when they approve a plugin, and Claude sends one to the model when a script refuses.
// Each names its hooks, and hands over to the launcher. Only a required hook's can fail, as some hosts take any
// failure for a deny.

const MAX_LENGTH = 250;
const PLAIN_PATH = /^[\w./-]+$/;

export interface Launch {
  plugin: string;
  /** What the line can be called after the plugin's name, best first. */
  subjects: string[];
  /** What the line can call the entry, best first. The launcher knows them all. */
  keys: string[];
  /** Where the built plugin is: `path` below this folder. */
  folder: Folder;
  path: string;
  /** The host's reply for a missing launcher, with `%s` for the text, if the event has one. */
  warningFormat?: string;
  /** That reply is a denial. Where it does not fit, the line exits 2, which hosts take for one. */
  required: boolean;
}

/** One way to write a line. */
interface Wording {
  label: string;
  key: string;
  /** The reply for a missing launcher. Without it the shell's own complaint goes to stderr. */
  warning?: (subject: string) => string;
  required: boolean;
}

export function commandLines(launch: Launch): CommandLines {
  const { plugin, subjects, keys, warningFormat, required, folder } = launch;
  const file = `${launch.path}/${RUNTIME_DIR}/run`;
  const warning = (subject: string) => warningFormat?.replace('%s', `${subject}: missing files; reinstall`) ?? '';
  const labels = [...subjects.map((subject) => `${plugin}/${subject}`), `${plugin}/`];
  const wordings = labels.flatMap((label) =>
    (warningFormat ? [warning, undefined] : [undefined]).flatMap((each) =>
      keys.map((key): Wording => ({ label, key, warning: each, required })),
    ),
  );
  /** The first wording that fits. Only project hooks under a very long path leave none. */
  const fitting = (write: (wording: Wording) => string) => {
    for (const wording of wordings) if (write(wording).length <= MAX_LENGTH) return write(wording);
    return write(wordings.at(-1) as Wording);
  };

  return {
    posix: () => fitting((each) => `set ${each.label} ${each.key}; ${sourceInSh(each, folder, file)}`),
    powershell: () => fitting((each) => `<# ${each.label} #> ${inPowerShell(each, folder, file)}`),
    posixOrPowershell: () => fitting((each) => inEitherShell(each, folder, file)),
    aroundPayload: () => fitting((each) => aroundPayload(each, folder, file)),
    cmdOrPowershell: () => fitting((each) => inEitherWindowsShell(each, folder, file)),
  };
}

/** The plugin's folder as the launchers see it, once one of these lines has started them. */
export function rootFor({ folder, path }: Pick<Launch, 'folder' | 'path'>): { posix: string; windows: string } {
  const own = typeof folder === 'object';
  return {
    posix: shPath(own ? shFolder(folder) : folder === 'cwd' ? '$PWD' : '$hw_dir', path),
    windows: psPath(own ? psFolder(folder) : '$PWD', path),
  };
}

/** The words by which a line may name each entry: its key, or a short form where no other entry has the same. */
export function keysFor(all: string[]): Map<string, string[]> {
  const counts = new Map<string, number>();
  for (const short of all.map(shortKey)) counts.set(short, (counts.get(short) ?? 0) + 1);
  return new Map(all.map((key) => [key, counts.get(shortKey(key)) === 1 ? [key, shortKey(key)] : [key]]));
}

/** The launcher replaces the trap at once, so the trap speaks only if the launcher is missing or damaged. */
function sourceInSh({ warning, required }: Wording, folder: Folder, file: string, launcher?: string): string {
  const warn = warning ? `echo "${warning('$1').replaceAll('"', '\\"')}";` : '';
  const trap = `trap '${warn || !required ? `${warn}exit 0` : 'echo Reinstall the plugin. >&2;exit 2'}' 0`;
  const path = launcher ?? shPath(shFolder(folder), `${file}.sh`);
  // A pasted path may hold either kind of quote, so only a here-document keeps it from being read as code.
  if (typeof folder === 'object' && folder.pasted)
    return `${trap};read -r ${folder.variable} <<'END';. ${path}\n${folder.pasted}\nEND`;
  if (folder !== 'ancestor') return `${trap};. ${path}`;
  const search = `hw_dir=$PWD hw_f=${shPath('', `${file}.sh`)};until [ -r "$hw_dir$hw_f" -o -z "$hw_dir" ];do hw_dir=\${hw_dir%/*};done`;
  return `${trap};${search};. "$hw_dir$hw_f"`;
}

function inPowerShell({ label, key, warning, required }: Wording, folder: Folder, file: string): string {
  const run = runAsText(`${psPath(psFolder(folder), `${file}.ps1`)} -ea Stop`, key);
  return `try { ${run} } catch { ${warning ? psQuote(warning(label)) : ''} }; exit ${required && !warning ? 2 : 0}`;
}

/**
 * For a host that has one field for all systems. To sh the backticks hold a comment, and so does all after `#>`. To
 * PowerShell `<# … #>` is the comment, and `set` makes a variable that nothing reads.
 */
function inEitherShell(wording: Wording, folder: Folder, file: string): string {
  const { label, key, required } = wording;
  if (folder === 'ancestor' || !PLAIN_PATH.test(file) || file.startsWith(`/${RUNTIME_DIR}/`)) {
    const windows = runAsText(psPath(psFolder(folder), `${file}.ps1`), key);
    return `set ${label} \`# <#\` ${key};${sourceInSh(wording, folder, file)} #>;${windows};exit ${required ? 2 : 0}`;
  }
  // A project's path is too long to give twice. `set` gives it to PowerShell as $p, and to sh as an argument.
  const warning = wording.warning && (() => wording.warning?.(label) ?? '');
  const posix = sourceInSh({ ...wording, warning }, folder, file, `"${shFolder(folder)}$3.sh"`);
  const windows = runAsText(`"${psFolder(folder)}$p.ps1"`, key);
  return `set ${label} 0;set p ${file};set x \`# <#\` ${key} $2;${posix} #>;${windows};exit ${required ? 2 : 0}`;
}

/**
 * For such a host that joins the payload to the line. PowerShell pipes it into the first statement, which keeps it in a
 * variable named after the label. sh gets a here-document at the end, so its part comes last. PowerShell's part is inside
 * the backticks, and exits before the rest, which it only has to parse: the backslash keeps `trap` from being its keyword.
 */
function aroundPayload(wording: Wording, folder: Folder, file: string): string {
  const { label, key, required } = wording;
  const warning = wording.warning && (() => wording.warning?.(label) ?? '');
  const posix = (launcher?: string) => sourceInSh({ ...wording, warning }, folder, file, launcher);
  // The brackets keep the pattern from starting a comment, for a host that strips comments with no regard to strings.
  const windows = (launcher = psPath(psFolder(folder), `${file}.ps1`)) =>
    `$hwIn=gv *[/]* -va;${runAsText(launcher, key)};exit ${required ? 2 : 0}`;
  // A path that needs quoting is safe only in a comment of the other shell.
  if (!PLAIN_PATH.test(file)) return `set ${label} ;set x \`# <#\` ${key};${posix()} #>;${windows()}`;
  if (file.startsWith(`/${RUNTIME_DIR}/`)) return `set ${label} ;set x \`#;${windows()};\` ${key};\\${posix()}`;
  const [inSh, inPs] = [`"${shFolder(folder)}$3.sh"`, `"${psFolder(folder)}$p.ps1"`];
  return `set ${label} ;set p ${file};set x \`#;${windows(inPs)};\` ${key} $2;\\${posix(inSh)}`;
}

/** cmd.exe and PowerShell both pass text in double quotes on as it is, as long as it has no `"`, `$`, `%` or backtick. */
function inEitherWindowsShell({ label, key, required }: Wording, folder: Folder, file: string): string {
  const text = (path: string) => psQuote(path).replace(/["$%`]/g, (char) => `'+[char]${char.charCodeAt(0)}+'`);
  const path =
    typeof folder === 'object'
      ? `((gi env:${folder.variable}).Value+${text(`${file}.ps1`)})`
      : `(${text(`.${file}.ps1`)})`;
  // The path is too long to give twice, and a variable needs `$` to be read, unless by `gv`.
  const search = `sv p ${path};while(!(Test-Path -Lit (gv p -va))-and(gi .).Parent){cd ..}`;
  const run = folder === 'ancestor' ? `${search};${runAsText('(gv p -va)', key)}` : runAsText(path, key);
  return `powershell -NoProfile -C "<# ${label} #>${run};exit ${required ? 2 : 0}"`;
}

/** The execution policy covers script files, and would stop the launcher on a default Windows. It does not cover text. */
const runAsText = (path: string, key: string) => `&([scriptblock]::Create((gc -Raw -Lit ${path}))) ${key}`;

// Variables are written without braces, as hosts paste a path in place of `${NAME}` with no quoting.
const shFolder = (folder: Folder) =>
  typeof folder === 'object' ? (folder.inSh ?? `$${folder.variable}`) : folder === 'cwd' ? '.' : '$hw_dir';
const psFolder = (folder: Folder) => (typeof folder === 'object' ? `$env:${folder.variable}` : '.');

const shPath = (base: string, path: string) =>
  !path || PLAIN_PATH.test(path) ? `"${base}${path}"` : `"${base}"${shQuote(path)}`;
const psPath = (base: string, path: string) =>
  !path || PLAIN_PATH.test(path) ? `"${base}${path}"` : `("${base}"+${psQuote(path)})`;
