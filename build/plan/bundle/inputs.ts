import fs from 'node:fs';
import type * as Esbuild from 'esbuild';
import { type Diagnostic, error } from '../../model/diagnostic.ts';
import type { Plugin } from '../../model/plugin.ts';
import { isPackage, isSecretData } from '../../source/files/left-out.ts';
import { isInside, relativePath, resolveIn } from '../../util/paths.ts';

/** A bundled file that is neither from an npm package nor made up by the build. */
interface OwnInput {
  file: string;
  /** From its import's `with { type }`. */
  type?: string;
}

/** An error for each bundled file that is private to this machine. A bundle would publish it as surely as a copy. */
export function findPrivateInputs(plugin: Plugin, inputs: OwnInput[], projectDir: string): Diagnostic[] {
  const { root, checkout, included } = plugin;
  const files = [...new Set(inputs.map(({ file }) => file))].filter((file) => !included.has(file));
  const ignored = checkout.ignoredAmong(files);
  return files.flatMap((file) => {
    const isInPlugin = isInside(root, file);
    const isSecret = isInPlugin && !checkout.tracked.has(file) && isSecretData(relativePath(root, file));
    if (!ignored.has(file) && !isSecret) return [];
    return error(
      'not-shipped',
      `This file would be bundled into a handler or server, but ${ignored.has(file) ? 'git ignores it' : 'it is named like a secret'}.`,
      `If it is private, read it at run time or use \`config\`. If it is for every user, commit it${isInPlugin ? ' or name it in `include`' : ''}.`,
      { file: relativePath(projectDir, file) },
    );
  });
}

/**
 * Gives the bundler the files that are imported as text or bytes as every clone has them. Undefined if they are like
 * that on disk. Line endings make no difference to code or JSON.
 */
export function clonedData(plugin: Plugin, inputs: OwnInput[]): Esbuild.Plugin | undefined {
  const data = inputs.filter(({ file, type }) => isRaw(type) || file.endsWith('.txt'));
  const onDisk = new Map(data.map(({ file }) => [file, fs.readFileSync(file)]));
  const cloned = plugin.checkout.asCloned(onDisk);
  if ([...onDisk].every(([file, bytes]) => cloned.get(file)?.equals(bytes))) return undefined;
  return {
    name: 'cloned-data',
    setup(build) {
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path: file, with: { type } }) => {
        const contents = cloned.get(file);
        if (!contents || !(isRaw(type) || file.endsWith('.txt'))) return undefined;
        return { contents, loader: type === 'bytes' ? 'binary' : 'text' };
      });
    },
  };
}

/** The file behind one of esbuild's names for an input, which may end in a query or in import attributes. */
export function inputFile({ root }: Plugin, name: string): string {
  const file = resolveIn(root, name.replace(/ with \{.*\}$/, ''));
  return /[?#]/.test(name) && !fs.existsSync(file) ? file.replace(/[?#][^\\/]*$/, '') : file;
}

const isRaw = (type?: string) => type === 'text' || type === 'bytes';

export function ownInputs(plugin: Plugin, { inputs }: Esbuild.Metafile): OwnInput[] {
  return Object.entries(inputs)
    .filter(([name]) => !isPackage(name) && !/^(handlers:|hookwright:|<|\(disabled\):)/.test(name))
    .map(([name, input]) => ({ file: inputFile(plugin, name), type: input.with?.type }));
}
