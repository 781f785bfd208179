import { isBuiltin } from 'node:module';
import path from 'node:path';
import type { Code } from './code.ts';
import { PYTHON_MODULES } from './python-modules.ts';

/** Something that a program loads. */
export interface Import {
  written: string;
  index: number;
  /** The paths in the plugin that could supply it. */
  candidates: string[];
  /** Set if it may come from a package instead. */
  package?: string;
  /** At the top level, where no `try` or `if` can excuse its absence. */
  required: boolean;
}

const JS =
  /^(?:import|export)\b(?! type\b)[\w\s,*${}]{0,2000}?(?:\bfrom\s*)?["']([^"'\n]+)["']|\b(?:require|import)\(\s*["']([^"'\n]+)["']\s*\)/gm;
const JS_ENDINGS = ['', '.js', '.cjs', '.mjs', '.json', '.ts', '/index.js', '/index.ts', '/package.json'];
const PYTHON = /^([ \t]*)(?:from +([\w.]+) +import +\(?([\w ,]*)|import +([\w., ]+))/gm;
const SOURCED = /^([ \t]*)(?:source|\.) +"?(\$\(dirname [^)\n]*\)|\$\{?\w+\}?)"?\/([\w./-]+)"?(.*)/gm;
const OWN_FOLDER = /^"?\$\((cd (-- )?"\$\()?dirname (-- )?"?\$(0|\{BASH_SOURCE(\[0\])?\})"?\)(" *&& *pwd\))?"?$/;

// Far more than a hand-written file has. It bounds the work on a generated one.
const MAX_IMPORTS = 300;

export function importsOf(code: Code): Import[] {
  const dir = path.posix.dirname(code.path ?? '');
  if (code.language === 'js') return jsImports(code, dir);
  if (code.language === 'python') return pythonImports(code, dir);
  return code.language === 'shell' ? shellImports(code, dir) : [];
}

const statements = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].slice(0, MAX_IMPORTS);

function jsImports({ text }: Code, dir: string): Import[] {
  return statements(text, JS).flatMap(({ 1: declared, 2: called = '', index }) => {
    const written = declared ?? called;
    if (isBuiltin(written) || /^([a-z]+:|[#/]|@\/)/.test(written)) return [];
    const before = text.slice(Math.max(0, index - 200), index);
    const required = declared !== undefined || /(^|\n)((const|let|var) [\w${}:, ]+= *(await )?)?$/.test(before);
    if (written.startsWith('.')) {
      const file = path.posix.join(dir, written);
      const candidates = [...JS_ENDINGS.map((ending) => file + ending), file.replace(/js$/, 'ts')];
      return { written, index, candidates, required };
    }
    const name = /^(@[^/]+\/)?[^/]+/.exec(written)?.[0];
    const candidates = foldersUp(dir).map((up) => path.posix.join(up, `node_modules/${name}/package.json`));
    return { written, index, candidates, package: name, required };
  });
}

function pythonImports({ text }: Code, dir: string): Import[] {
  const names = (list: string) => list.split(',').flatMap((item) => /[\w.]+/.exec(item) ?? []);
  return statements(text, PYTHON).flatMap(({ 1: indent, 2: from, 3: members = '', 4: list = '', index }) =>
    [
      ...(from ? [from] : names(list)).map((written) => ({ written, required: !indent && /\w/.test(written) })),
      // A member may be a module of its own.
      ...names(members).map((name) => ({ written: `${from}.${name}`.replace(/^\.\./, '.'), required: false })),
    ].flatMap(({ written, required }) => {
      const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(written) ?? [];
      const [top = ''] = rest.split('.');
      if (!dots && PYTHON_MODULES.has(top)) return [];
      const bases = dots ? [path.posix.join(dir, '../'.repeat(dots.length - 1))] : foldersUp(dir);
      const candidates = bases.flatMap((base) =>
        ['.py', '/__init__.py'].map((ending) => path.posix.join(base, rest.replaceAll('.', '/') + ending)),
      );
      return { written, index, candidates, package: dots ? undefined : top, required };
    }),
  );
}

/** Only a path from the plugin's root or the script's own folder can be followed. */
function shellImports({ text }: Code, dir: string): Import[] {
  return statements(text, SOURCED).flatMap(({ 1: indent, 2: base = '', 3: written = '', 4: rest, index }) => {
    const variable = /^\$\{?(\w+)/.exec(base)?.[1];
    const value = variable ? new RegExp(`^${variable}=(.*)`, 'm').exec(text)?.[1] : base;
    const from = variable === 'CLAUDE_PLUGIN_ROOT' ? '.' : OWN_FOLDER.test(value ?? '') ? dir : undefined;
    return from ? { written, index, candidates: [path.posix.join(from, written)], required: !indent && !rest } : [];
  });
}

const foldersUp = (dir: string): string[] => (dir === '.' ? ['.'] : [dir, ...foldersUp(path.posix.dirname(dir))]);
