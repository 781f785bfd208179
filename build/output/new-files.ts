import path from 'node:path';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';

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
