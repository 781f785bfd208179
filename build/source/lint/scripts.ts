import path from 'node:path';
import { type Diagnostic, type Position, warning } from '../../model/diagnostic.ts';
import type { HookDef, Plugin } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { relativePath } from '../../util/paths.ts';
import { type FileTree, findFile } from '../files/tree.ts';
import type { LoadedProject } from '../load.ts';
import { locateBase, locateFile } from '../registry/action.ts';
import { bashSyntaxIn } from './bash-syntax.ts';
import { type Code, lineAt, matchesIn, readCode, someMatch } from './code.ts';
import type { Import } from './imports.ts';
import { lintInput, mayReadWrongInput } from './input.ts';
import type { Reach, ShippedReach } from './reach.ts';

const HOME_PATH = /(?<![\w./}*)-])(?:\/Users\/|\/home\/|[A-Z]:[\\/]+Users[\\/]+)(\w[\w.-]*)[\\/]/g;
// Examples, and accounts that are the same on every machine.
const NOBODY = /^(user(name)?|you|your\w*|me|name|example|foo|shared|public|linuxbrew|runner|node|vscode)$/i;
const PROJECT_PATH = /\bCLAUDE_PROJECT_DIR(?:(?::?-[^}\n]{0,40})?\})?"?\/([\w./-]+)/g;
const MAX_PER_FILE = 20;
const VARIABLE =
  /(?:\$(?:env:)?|\$\{(?=\w+\})|process\.env\.|environ\[["'])(\w*PLUGIN_(?:ROOT|DIR|PATH)|CLAUDE_PROJECT_(?:ROOT|PATH))\b/g;

/** A hook's script or command, or a server. */
interface Program {
  /** The words that start it. */
  runner: string;
  /** Where it runs. */
  hosts: string[];
  /** How the author gets it bundled, if it is JavaScript. */
  bundling: string;
}

/**
 * What would break a script or command on a user's machine, though it works on the author's. `counts` picks the files
 * to report on.
 */
export function lintProgram(
  hook: HookDef,
  reach: ShippedReach,
  plugin: Plugin,
  project: LoadedProject,
  counts: (code: Code) => boolean = () => true,
): Diagnostic[] {
  const texts = [...reach.code];
  if (hook.action.kind === 'script') texts.push({ language: 'other', text: hook.action.args.join(' '), imports: [] });
  const program = {
    runner: hook.action.kind === 'script' ? (hook.action.interpreters[0]?.join(' ') ?? '') : '',
    hosts: plugin.hosts.filter((host) => hook.skip[host] === undefined),
    bundling: 'Make the hook a `handler`',
  };
  const isProvided = memoize((name: string) => isProvidedFor(name, reach));
  // Nearly all files have nothing to look into, and hundreds can be reached from each hook.
  const isDoubtful = (code: Reach['code'][number]) =>
    counts(code) && (reach.doubtfulImports(code).length > 0 || hasSigns(code) || runsInSh(code, hook));
  return texts.filter(isDoubtful).flatMap((code) => {
    const at = (index: number): Position =>
      code.path
        ? positionIn(code, index, plugin, project)
        : hook.at(hook.action.kind === 'script' ? 'args' : 'command');
    const found = reach
      .doubtfulImports(code)
      .flatMap((each) => missingImport(each, code, program, reach, { plugin, tree: project.tree }, at) ?? []);
    found.push(...lintInput(code, texts, hook.event, at));
    for (const { 0: home, 1: user = '', index } of homePathsIn(code)) {
      if (NOBODY.test(user)) continue;
      const fix = 'Start from HOME, CLAUDE_PLUGIN_ROOT or CLAUDE_PROJECT_DIR.';
      found.push(warning('home-path', `${home} exists on one machine only.`, fix, at(index)));
    }
    for (const { 1: name = '', index } of variablesIn(code)) {
      if (name === 'CLAUDE_PLUGIN_ROOT' || isProvided(name)) continue;
      const fix = `Use ${name.includes('PROJECT') ? 'CLAUDE_PROJECT_DIR' : 'CLAUDE_PLUGIN_ROOT'}, which every host gets.`;
      found.push(warning('unset-variable', `A hook cannot count on ${name} being set.`, fix, at(index)));
    }
    for (const { 1: place = '', index } of hook.scope === 'project' ? [] : projectPathsIn(code)) {
      if (!isOwnCode(relativePath(plugin.root, path.join(project.dir, place)), code, plugin, project)) continue;
      const message = `It looks for its own code in the project's ${place}, which other projects do not have.`;
      found.push(warning('project-path', message, 'Start from CLAUDE_PLUGIN_ROOT.', at(index)));
    }
    const bash = runsInSh(code, hook) && bashSyntaxIn(code.text);
    if (bash) {
      const message = `\`${bash.syntax}\` needs bash, but this runs in sh, which is not bash on Debian or Ubuntu.`;
      const fix = code.path ? 'Set `interpreter: bash`.' : 'Wrap the line in `bash -c`, or make it a `script`.';
      found.push(warning('needs-bash', message, fix, at(bash.index)));
    }
    return found;
  });
}

function runsInSh(code: Code, { action }: HookDef): boolean {
  if (code.language !== 'shell') return false;
  if (action.kind === 'command') return !code.path && action.posix !== undefined && code.text.startsWith(action.posix);
  return action.kind === 'script' && code.path === action.file && /(^|\/)sh$/.test(action.interpreters[0]?.[0] ?? '');
}

/** A script that ships, or the folder of this one. Data may well be the project's, and so may a plugin's whole root. */
function isOwnCode(file: string, code: Code, plugin: Plugin, project: LoadedProject): boolean {
  if (plugin.root === project.dir || !file) return false;
  const content = plugin.files.find((each) => each.path === file)?.content;
  return content ? readCode(file, content) !== undefined : file === path.posix.dirname(code.path ?? '');
}

/** What the files that a program reaches load, and users will not have. */
export function lintImports(
  program: Program,
  reach: ShippedReach,
  plugin: Plugin,
  project: LoadedProject,
): Diagnostic[] {
  return reach.code.flatMap((code) => {
    const at = (index: number) => positionIn(code, index, plugin, project);
    return reach
      .doubtfulImports(code)
      .flatMap((each) => missingImport(each, code, program, reach, { plugin, tree: project.tree }, at) ?? []);
  });
}

const positionIn = (code: Code, index: number, plugin: Plugin, project: LoadedProject): Position => ({
  file: relativePath(project.dir, locateFile(plugin, code.path ?? '').absolute),
  line: lineAt(code, index),
});

// Many hooks can reach one file, so each is searched once. Most have no such text, which is quicker to rule out.
const homePathsIn = memoize(
  (code: Code) => (/Users|home\//.test(code.text) ? firstOfEach(code, HOME_PATH) : []),
  new WeakMap(),
);
const variablesIn = memoize(
  (code: Code) => (/PLUGIN_|CLAUDE_PROJECT_/.test(code.text) ? firstOfEach(code, VARIABLE) : []),
  new WeakMap(),
);
const projectPathsIn = memoize(
  (code: Code) => (code.text.includes('CLAUDE_PROJECT_DIR') ? firstOfEach(code, PROJECT_PATH) : []),
  new WeakMap(),
);
const hasSigns = memoize(
  (code: Code) =>
    mayReadWrongInput(code) || [homePathsIn, variablesIn, projectPathsIn].some((find) => find(code).length),
  new WeakMap(),
);

/** One warning for a value is enough, however often a file repeats it. */
function firstOfEach(code: Code, pattern: RegExp): RegExpExecArray[] {
  const matches = [...matchesIn(code, pattern)].reverse();
  return [...new Map(matches.map((match) => [match[1], match])).values()].slice(-MAX_PER_FILE);
}

/** The code sets the variable itself, tests it, or has a fallback. */
function isProvidedFor(name: string, { code }: Reach): boolean {
  // Few files name the variable at all, and that is far quicker to search for.
  const named = new RegExp(name);
  const naming = code.filter((each) => matchesIn(each, named).length);
  return someMatch(naming, providesPattern(name));
}

const providesPattern = memoize(
  (name: string) =>
    new RegExp(
      `\\b${name}(["']\\])? *=|\\{${name}:?[-=+?]|-[nzd] +"?\\$\\{?${name}\\b|\\b${name} *(\\|\\||\\?|&&)|(\\|\\||\\?\\?|if *\\(!?) *process\\.env\\.${name}\\b|["']${name}["'](\\)| in\\b)`,
    ),
);

function missingImport(
  { written, index, candidates, package: name, required }: Import,
  code: Code,
  program: Program,
  reach: ShippedReach,
  { plugin, tree }: { plugin: Plugin; tree: FileTree },
  at: (index: number) => Position,
): Diagnostic | undefined {
  const warn = (message: string, fix: string) => warning('unshipped-import', message, fix, at(index));
  const loaded = candidates.find((file) => reach.files.has(file));
  if (loaded) {
    const hosts = required ? reach.hostsOf(loaded) : plugin.hosts;
    const without = program.hosts.filter((host) => !hosts.includes(host));
    if (!without.length) return undefined;
    return warn(`"${written}" does not ship to ${without.join(', ')}.`, 'Correct `include` or `exclude`.');
  }
  const onDisk = candidates.find((file) => isInSource(file, plugin, tree));
  if (onDisk?.startsWith('../'))
    return warn(`"${written}" is outside the plugin.`, 'Move it in, or share its folder through `libs`.');
  if (onDisk && (required || !name))
    return warn(
      `"${written}" is left out of the plugin.`,
      `Add ${onDisk.replace(/(?<=node_modules)\/.*/, '')} to \`include\`.`,
    );
  if (!required) return undefined;
  if (!name) return warn(`There is no "${written}" in the plugin.`, 'Add it, or correct the path.');
  if (fetchesPackages(program, reach) || (code.language === 'python' && isOwnModule(name, plugin))) return undefined;
  const fix =
    code.language === 'js'
      ? `${program.bundling}, which is bundled, or \`include\` the package.`
      : 'Copy it into the plugin, or declare it in the script and run that with `uv run`.';
  return warn(`The package "${name}" does not ship, and users may not have it.`, fix);
}

function isInSource(file: string, plugin: Plugin, tree: FileTree): boolean {
  const { base, rest } = locateBase(plugin, file);
  return findFile(tree, base, rest) !== undefined;
}

/** These install what a script needs, or the script brings an environment of its own. */
function fetchesPackages({ runner }: Program, { code }: Reach): boolean {
  const installs = /\b(uv run|pipx|bun|deno|venv|NODE_PATH|PYTHONPATH|(npm|pip3?) (ci|install))\b/;
  return installs.test(runner) || someMatch(code, installs);
}

/** A script may add any of the plugin's folders to `sys.path`. */
const isOwnModule = (name: string, { files }: Plugin): boolean =>
  files.some((file) => path.posix.basename(file.path) === `${name}.py` || `/${file.path}`.includes(`/${name}/`));
