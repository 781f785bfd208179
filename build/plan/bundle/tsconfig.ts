import fs from 'node:fs';
import path from 'node:path';
import type * as Esbuild from 'esbuild';
import { type Diagnostic, type Position, warning } from '../../model/diagnostic.ts';
import { gitRoot } from '../../util/git-root.ts';
import { isInside } from '../../util/paths.ts';

/** The code that tsconfig.json changes. */
export const COMPILED = /\.([cm]?ts|[jt]sx)$/;

/** The tsconfig.json files that esbuild applies to these folders' code. */
export function tsconfigsOf(folders: string[]): string[] {
  const found: string[] = [];
  const seen = new Set<string>();
  for (let dir of folders) {
    for (; !seen.has(dir); dir = path.dirname(dir)) {
      seen.add(dir);
      const file = ['tsconfig.json', 'jsconfig.json'].map((name) => path.join(dir, name)).find(fs.existsSync);
      if (!file) continue;
      found.push(file);
      break;
    }
  }
  return found;
}

/** Whether a tsconfig.json is above the repository, where it would make the output differ by machine. */
export function isForeign(tsconfig: string, projectDir: string): boolean {
  const [dir, top] = [path.dirname(tsconfig), gitRoot(projectDir) ?? projectDir];
  return isInside(dir, top) && !isInside(top, dir);
}

/** esbuild can ignore every tsconfig.json or none, so a foreign one cannot be kept from a plugin that has its own. */
export const foreignTsconfig = (tsconfig: string, at: Position): Diagnostic =>
  warning(
    'handler-compile',
    `Code outside the plugin's folder is compiled with ${tsconfig}, which other machines do not have.`,
    'Add a tsconfig.json at the top of the repository. `{}` is enough.',
    at,
  );

/** One module as JavaScript, for a plugin of `build` that supplies it. `esbuild.transform` would ignore tsconfig.json. */
export async function compileAlone(
  { esbuild, initialOptions }: Esbuild.PluginBuild,
  file: string,
  contents: string,
  define?: Record<string, string>,
): Promise<string> {
  const setup = (alone: Esbuild.PluginBuild) => alone.onLoad({ filter: /./ }, () => ({ contents, loader: 'default' }));
  const { outputFiles } = await esbuild.build({
    entryPoints: [file],
    absWorkingDir: initialOptions.absWorkingDir,
    tsconfigRaw: initialOptions.tsconfigRaw,
    platform: 'node',
    write: false,
    logLevel: 'silent',
    define,
    plugins: [{ name: 'contents', setup }],
  });
  return outputFiles[0]?.text ?? '';
}
