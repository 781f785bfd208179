// Windows has many spellings for one path. Guards are given one of them, so that one test of a path is enough.
import path from 'node:path';

export const IS_WINDOWS = process.platform === 'win32';
/** True of these systems' usual file systems. */
export const IGNORES_CASE = IS_WINDOWS || process.platform === 'darwin';

/** As `path.resolve`, but on Windows it reads each spelling of a path, and gives `C:\folder\file`. */
export function resolvePath(folder: string, name = '.'): string {
  if (!IS_WINDOWS) return path.resolve(folder, name);
  return (
    path
      .resolve(withUsualRoot(folder), withUsualRoot(name))
      .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
      // `.env::$DATA` is the file's content, and Windows drops the dots and spaces at the end of a name.
      .replace(/::\$DATA$/i, '')
      .replace(/(?<=[^\\. ])[. ]+(?=\\|$)/g, '')
  );
}

/** `\\?\C:\`, Git Bash's `/c/` and Cygwin's `/cygdrive/c/` are all `C:\`, and `\\?\UNC\server` is `\\server`. */
export function withUsualRoot(name: string): string {
  if (!IS_WINDOWS) return name;
  return name
    .replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, '\\\\')
    .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, '')
    .replace(/^(?:\/cygdrive)?\/([a-z])(?:[\\/]|$)/i, '$1:/');
}

/** A path as guards get it: with forward slashes, so that `endsWith('/.env')` holds on every system. */
export const forGuards = (file: string): string => (IS_WINDOWS ? file.replaceAll('\\', '/') : file);
