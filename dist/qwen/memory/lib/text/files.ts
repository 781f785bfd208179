import { closeSync, createReadStream, existsSync, openSync, readSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, relative, sep } from 'node:path';
import { createInterface } from 'node:readline';

/** A byte order mark, or the zero byte that UTF-16 gives an ASCII character. */
const UTF_16_START = /\xff\xfe|\xfe\xff|\0/;

/** The start of a UTF-8 file, with no byte order mark and with `\n` line ends. */
export function readStart(file: string, maxBytes: number): string {
  const buffer = Buffer.allocUnsafe(maxBytes);
  const descriptor = openSync(file, 'r');
  try {
    const bytes = buffer.subarray(0, readSync(descriptor, buffer));
    // Windows PowerShell saves UTF-16. Read as UTF-8, a note would lose its properties and its text would be noise.
    if (UTF_16_START.test(bytes.toString('latin1', 0, 2))) {
      throw new Error(`${basename(file)} is UTF-16. Save it as UTF-8.`);
    }
    return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  } finally {
    closeSync(descriptor);
  }
}

/** A transcript can be hundreds of megabytes, so it is streamed. Some hosts name no file, or one that is missing. */
export function transcriptLines(file: string | undefined): AsyncIterable<string> | string[] {
  return file && existsSync(file) ? createInterface({ input: createReadStream(file) }) : [];
}

/** The path from `folder` to `file` with `/` separators, or nothing if the file lies outside. Follows no links. */
export function pathInside(folder: string, file: string): string | undefined {
  const path = relative(folder, file).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}

/** The path with its links resolved, or as it is if nothing is there. */
export function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
