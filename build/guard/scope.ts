import path from 'node:path';
import type { SyntaxNode } from 'unbash';
import { forGuards, resolvePath } from './spelling.ts';
import { guessed, known, type Word } from './word.ts';

/** What a name stands for in a shell. */
export interface Binding {
  /** A variable's value, or an array's items. Absent if nothing is known of it. */
  words?: Word[];
  /** A function's body. */
  body?: SyntaxNode;
  /** The line may take a way on which this does not hold. */
  isDoubtful?: boolean;
}

/** The state of a shell. It holds only what differs from its parent's, so a subshell costs no copy. */
export interface Scope {
  parent?: Scope;
  /** Variables by name, the positional parameters as `@`, and functions as `name()`. */
  bindings: Map<string, Binding>;
  cwd: Word;
  /** Another process, which gets only those of its parent's names that were exported. */
  isProcess?: boolean;
}

const MAX_FOLDER_LENGTH = 1024;

/** With forward slashes, as in a glob a backslash would be an escape. */
export function homeFolder(): string | undefined {
  const home = process.env.HOME || process.env.USERPROFILE;
  return home && forGuards(home);
}

export function firstScope(cwd: string): Scope {
  const scope: Scope = { bindings: new Map(), cwd: known(cwd) };
  const home = homeFolder();
  if (home) assign(scope, 'HOME', [known(home)]);
  return scope;
}

export const childScope = (parent: Scope): Scope => ({ parent, bindings: new Map(), cwd: parent.cwd });

export function assign(scope: Scope, name: string, words: Word[] | undefined): void {
  scope.bindings.set(name, { words });
}

export function lookUp(scope: Scope, name: string): Binding | undefined {
  let mayBeUnexported = false;
  for (let each: Scope | undefined = scope; each; each = each.parent) {
    const binding = each.bindings.get(name);
    if (binding) return mayBeUnexported && name !== 'HOME' ? { ...binding, isDoubtful: true } : binding;
    if (each.isProcess) mayBeUnexported = true;
  }
  return undefined;
}

export const variable = (scope: Scope, name: string): Word | undefined => {
  if (name === 'PWD') return scope.cwd;
  const binding = lookUp(scope, name);
  const word = binding?.words?.[0];
  return word && binding.isDoubtful ? { ...word, dynamic: true } : word;
};

/** Reads code that may or may not run. What it sets is a guess from then on. Returns whether it set anything. */
export function maybe(scope: Scope, read: (branch: Scope) => void): boolean {
  const branch = childScope(scope);
  read(branch);
  for (const [name, binding] of branch.bindings) scope.bindings.set(name, { ...binding, isDoubtful: true });
  const hasMoved = branch.cwd !== scope.cwd;
  if (hasMoved) scope.cwd = guessed(branch.cwd.text);
  return hasMoved || branch.bindings.size > 0;
}

/** The folder that `cd target` leads to. */
export function folderAt(cwd: Word, target: Word | undefined): Word {
  if (!target || cwd.text.length + target.text.length > MAX_FOLDER_LENGTH) {
    return target && path.isAbsolute(target.text)
      ? guessed(target.text.slice(0, MAX_FOLDER_LENGTH))
      : guessed(cwd.text);
  }
  const dynamic = target.dynamic || target.glob !== undefined || (cwd.dynamic && !path.isAbsolute(target.text));
  return { text: absolutePath(cwd.text, target.text), dynamic };
}

/** As `resolvePath`, but quick for a plain name, of which a line can hold a hundred thousand. */
export function absolutePath(cwd: string, name: string): string {
  const isPlain = /^[\w-][\w.-]*$/.test(name) && !name.endsWith('.') && !cwd.endsWith(path.sep);
  return isPlain ? cwd + path.sep + name : resolvePath(cwd, name);
}
