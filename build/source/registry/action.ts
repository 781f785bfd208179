import path from 'node:path';
import { type Diagnostic, error, HookwrightError } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Action, Locate } from '../../model/plugin.ts';
import { cleanPath, isInside, JS_OR_TS, relativePath, resolveIn } from '../../util/paths.ts';
import { scriptBytes } from '../files/shipped-bytes.ts';
import { type FileTree, findFile } from '../files/tree.ts';
import { readText } from '../text.ts';
import type { Fields } from './fields.ts';
import { interpretersFor } from './interpreter.ts';
import type { hookShape } from './schema.ts';

const KINDS = ['handler', 'script', 'command', 'context', 'contextFile', 'deny', 'ask'] as const;
const MAX_CONTEXT_BYTES = 1024 * 1024;

export interface ActionSource {
  projectDir: string;
  /** Real paths. */
  root: string;
  libs: Record<string, string>;
  tree: FileTree;
}

type PluginFolders = Pick<ActionSource, 'root' | 'libs'>;

/** Where a path in the plugin is on disk. */
export function locateFile(folders: PluginFolders, file: string): { base: string; absolute: string } {
  const { base, rest } = locateBase(folders, file);
  return { base, absolute: resolveIn(base, rest) };
}

/** The folder that a path in the plugin starts from, and the rest of it: `lib/<name>/` leads into that shared lib. */
export function locateBase({ root, libs }: PluginFolders, file: string): { base: string; rest: string } {
  const [, name = '', rest = ''] = (file.startsWith('lib/') && /^lib\/([^/]+)\/*(.*)$/.exec(file)) || [];
  const lib = Object.hasOwn(libs, name) ? libs[name] : undefined;
  return lib ? { base: lib, rest } : { base: root, rest: file };
}

/** What the hook does. Undefined, with a diagnostic, if that cannot be told. */
export function readAction(
  fields: Fields<typeof hookShape>,
  written: JsonObject,
  source: ActionSource,
  at: Locate,
  diagnostics: Diagnostic[],
): Action | undefined {
  const refuse = (code: string, message: string, fix: string, ...key: string[]) =>
    void diagnostics.push(error(code, message, fix, at(...key)));
  const given = KINDS.filter((kind) => (written[kind] ?? undefined) !== undefined);
  if (given.length > 1)
    return refuse('hook-kind', `A hook has one action, but this has ${given.join(' and ')}.`, 'Make it two hooks.');
  const [kind] = given;
  if (!kind)
    return written.native
      ? { kind: 'native' }
      : refuse('hook-kind', 'This hook does nothing.', `Give it one of: ${KINDS.join(', ')}.`);
  if (fields.interpreter && kind !== 'script')
    refuse('hook-kind', '"interpreter" is only for a script.', 'Remove it.', 'interpreter');

  const value = fields[kind];
  if (value === undefined) return undefined;
  if (typeof value === 'object') {
    return value.posix || value.windows
      ? { kind: 'command', ...value }
      : refuse('hook-kind', 'The command is empty.', 'Give posix or windows.', kind);
  }
  if (kind === 'command') return { kind, posix: value };
  if (kind === 'context' || kind === 'deny' || kind === 'ask') return { kind, text: value.trimEnd() };

  const file = cleanPath(value);
  const { base, rest } = locateBase(source, file);
  const absolute = resolveIn(base, rest);
  const outside = () =>
    refuse(
      'outside-plugin',
      `"${value}" is outside the plugin.`,
      'Give a path inside it, or share its folder through `libs`.',
      kind,
    );
  if (path.win32.isAbsolute(file) || file.startsWith('../')) return outside();
  // The second way finds a name that differs by case, on a system that ignores it.
  const real = findFile(source.tree, base, rest) ?? source.tree.realFile(absolute);
  if (!real) {
    return refuse('missing-file', `There is no file "${value}".`, missingFileFix(file, absolute, source), kind);
  }
  if (!isInside(base, real)) return outside();
  if (real !== absolute && real.toLowerCase() === absolute.toLowerCase()) {
    return refuse(
      'case-clash',
      `"${value}" differs by case from the file on disk.`,
      'Write it as it is there; Linux would not find it.',
      kind,
    );
  }

  if (kind === 'handler') {
    if (JS_OR_TS.test(file)) return { kind, file };
    return refuse(
      'hook-kind',
      `A handler is TypeScript or JavaScript, and "${value}" is neither.`,
      'Use `script` for it.',
      kind,
    );
  }
  if (kind === 'script') {
    const interpreters = interpretersFor(file, scriptBytes(file, source.tree.read(real)), fields.interpreter);
    if (interpreters.length) return { kind, file, args: [], interpreters };
    return refuse(
      'no-interpreter',
      `Nothing says what runs "${value}".`,
      'Add a shebang line or `interpreter`, or use `handler` for TypeScript.',
      kind,
    );
  }
  try {
    const text = readText(absolute, relativePath(source.projectDir, absolute), MAX_CONTEXT_BYTES).trimEnd();
    return text
      ? { kind: 'context', text }
      : refuse('bad-value', `"${value}" is empty.`, 'Write the context there.', kind);
  } catch (cause) {
    if (!(cause instanceof HookwrightError)) throw cause;
    return void diagnostics.push(...cause.diagnostics);
  }
}

/** Newcomers give the path from the project's root, or leave out the extension as they would in an import. */
function missingFileFix(file: string, absolute: string, { projectDir, root, tree }: ActionSource): string {
  const guesses = [path.resolve(projectDir, file), ...['.ts', '.js'].map((extension) => absolute + extension)];
  const meant = guesses.find((guess) => isInside(root, guess) && tree.realFile(guess));
  return meant
    ? `Did you mean ${relativePath(root, meant)}? A path starts at the plugin's folder, and has its extension.`
    : `Create ${relativePath(projectDir, absolute)}, or correct the path.`;
}
