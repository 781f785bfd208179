import path from 'node:path';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { codeOf } from '../util/builtins.ts';
import { packageRoot } from '../util/package-root.ts';
import { replaceFile } from './files.ts';

export interface NewFile {
  /** Relative to the project. */
  path: string;
  content: Buffer | string;
  executable?: boolean;
}

/** Adds files to a project, all or none: nothing is overwritten, and if `verify` throws they are taken back. */
export async function addNewFiles<T>(projectDir: string, files: NewFile[], verify: () => Promise<T>): Promise<T> {
  const taken = files.filter((file) => fs.existsSync(path.join(projectDir, file.path)));
  if (taken.length) {
    const fix = 'Move it away, or name an empty folder with -C.';
    throw new HookwrightError(
      taken.map((file) => error('exists', 'This file is in the way.', fix, { file: file.path })),
    );
  }
  const made: string[] = [];
  try {
    for (const { path: file, content, executable } of files) {
      const absolute = path.join(projectDir, file);
      const folder = fs.mkdirSync(path.dirname(absolute), { recursive: true });
      if (folder) made.push(folder);
      fs.writeFileSync(absolute, content, { flag: 'wx', mode: executable ? 0o777 : 0o666 });
      made.push(absolute);
    }
    return await verify();
  } catch (cause) {
    for (const each of made) fs.removeSync(each);
    throw cause;
  }
}

/** Rewrites a user's file as `text`, which adds to its old content. It keeps its mode, and stays a link if it is one. */
export function extendFile(dir: string, file: string, text: Buffer | string): void {
  const target = path.join(dir, file);
  if (fs.existsSync(target)) replaceFile(fs.realpathSync(target), text, fs.statSync(target).mode);
  else fs.outputFileSync(target, text, { flag: 'wx' });
}

/** As `npm link` would: the package for editors, and its command for npm scripts. False on a disk that has no links. */
export function linkSelf(dir: string): boolean {
  const modules = path.join(dir, 'node_modules');
  const command = path.join(modules, '.bin', process.platform === 'win32' ? 'hookwright.cmd' : 'hookwright');
  const [self, cli] = [path.join(modules, 'hookwright'), '../hookwright/bin/hookwright.cjs'];
  fs.ensureDirSync(path.dirname(command));
  // An earlier link whose target is gone.
  for (const link of [self, command]) if (!fs.existsSync(link)) fs.rmSync(link, { force: true });
  try {
    fs.symlinkSync(path.resolve(packageRoot), self, 'junction');
  } catch (cause) {
    // What FAT and network drives answer.
    if (['ENOTSUP', 'EPERM', 'EISDIR'].includes(codeOf(cause) ?? '')) return false;
    throw cause;
  }
  if (fs.existsSync(command)) return true;
  if (process.platform === 'win32') fs.writeFileSync(command, `@node "%~dp0${path.normalize(cli)}" %*\r\n`);
  else fs.symlinkSync(cli, command);
  return true;
}
