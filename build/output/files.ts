import fs from 'node:fs';
import path from 'node:path';
import { whenNotBusy } from '../util/busy.ts';

/** The half-written copy of a file that is not in the output folder, which may be on another disk. */
export const besideOf = (target: string): string => `${target}.hookwright-tmp`;

/** A reader sees the old file or the new one, never a part. A function for `content` must create the file that it is given. */
export function replaceFile(
  target: string,
  content: Buffer | string | ((temporary: string) => void),
  mode = 0o666,
  temporary = besideOf(target),
): void {
  try {
    if (typeof content === 'function') content(temporary);
    else fs.writeFileSync(temporary, content, { mode, flag: 'wx' });
    whenNotBusy(() => fs.renameSync(temporary, target));
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (code === 'EROFS' || code === 'EACCES') throw cause;
    fs.rmSync(temporary, { recursive: true, force: true });
    if (code === 'EISDIR' && syscall === 'rename') removeEmptyTree(target);
    else if (code !== 'EEXIST') throw cause;
    replaceFile(target, content, mode, temporary);
  }
}

function removeEmptyTree(dir: string): void {
  for (const name of fs.readdirSync(dir)) removeEmptyTree(path.join(dir, name));
  fs.rmdirSync(dir);
}

/** Removes a file of the project, and the folders that this leaves empty. */
export function removeFile(projectDir: string, file: string): void {
  fs.rmSync(path.join(projectDir, file), { force: true });
  for (let dir = path.posix.dirname(file); dir !== '.'; dir = path.posix.dirname(dir)) {
    try {
      fs.rmdirSync(path.join(projectDir, dir));
    } catch {
      return;
    }
  }
}
