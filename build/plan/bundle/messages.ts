import path from 'node:path';
import type * as Esbuild from 'esbuild';
import type { Diagnostic, error, Position } from '../../model/diagnostic.ts';
import type { Plugin } from '../../model/plugin.ts';
import { isPackage } from '../../source/files/left-out.ts';
import { relativePath } from '../../util/paths.ts';
import { NO_ADDON } from './assets/warnings.ts';

/** One of esbuild's messages, with the way out. `fallback` is for one that names no file of the project. */
export function diagnose(
  { text, location, notes }: Esbuild.Message,
  make: typeof error,
  plugin: Plugin,
  projectDir: string,
  fallback: Position,
): Diagnostic {
  const place = (at: Esbuild.Location | null | undefined) =>
    at && !at.file.startsWith('handlers:')
      ? { file: relativePath(projectDir, path.resolve(plugin.root, at.file)), line: at.line, column: at.column + 1 }
      : undefined;
  const at = place(location) ?? notes.map((note) => place(note.location)).findLast(Boolean) ?? fallback;
  const [message, fix] = explain(text, isPackage(at.file));
  return make('handler-compile', message, fix, at);
}

function explain(text: string, inPackage: boolean): [message: string, fix: string] {
  if (/top-level await/i.test(text)) {
    return inPackage
      ? ['A handler cannot use a package with top-level await.', 'Use a CommonJS build of it, or another package.']
      : ['A handler cannot use top-level await.', 'Move it inside the hook function.'];
  }
  const [, extension] = /^No loader is configured for "(.*?)" files/.exec(text) ?? [];
  if (extension === '.node') return ['A native addon cannot be bundled.', NO_ADDON];
  if (extension) {
    const fix = inPackage
      ? "Use the package's build for Node, as this one is made for a web bundler."
      : "Import it `with { type: 'bytes' }` or `with { type: 'text' }`, or get its URL from `import.meta.resolve`.";
    return [`A ${extension} file cannot be imported as code.`, fix];
  }
  const [, name] = /^No matching export in "hookwright:types" for import "(.*)"/.exec(text) ?? [];
  if (name) {
    const fix =
      "Import `commands` and `paths` from 'hookwright/guard'. `callHook` and the rest are for tests and build scripts.";
    return [`A handler can import only types from 'hookwright', and "${name}" is not one.`, fix];
  }
  const isMissing = text.startsWith('Could not resolve');
  return [
    // For a file of a lib, esbuild names the path that the alias led to.
    `${text.replace(/".*" \(originally (".*")\)$/, '$1')}.`,
    isMissing ? 'Correct the path, install the package, or add its folder to `libs`.' : 'Correct the code there.',
  ];
}
