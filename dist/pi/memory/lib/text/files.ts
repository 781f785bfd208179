import { closeSync, createReadStream, existsSync, openSync, readSync } from 'node:fs';
import { basename, isAbsolute, relative, sep } from 'node:path';
import { createInterface } from 'node:readline';

/** The start of a UTF-8 file, with no byte order mark and with `\n` line ends. */
export function readStart(file: string, maxBytes: number): string {
  const buffer = Buffer.allocUnsafe(maxBytes);
  const descriptor = openSync(file, 'r');
  try {
    const bytes = buffer.subarray(0, readSync(descriptor, buffer));
    // Windows PowerShell saves UTF-16, whose properties would go unread and whose text would be noise.
    if (bytes[0] === 0xff && bytes[1] === 0xfe) throw new Error(`${basename(file)} is UTF-16. Save it as UTF-8.`);
    return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  } finally {
    closeSync(descriptor);
  }
}

/** Streams, since a transcript can run to hundreds of megabytes. Some hosts name none, or one that is not there. */
export function transcriptLines(file: string | undefined): AsyncIterable<string> | string[] {
  return file && existsSync(file) ? createInterface({ input: createReadStream(file) }) : [];
}

/** The path from `folder` to `file` with `/` separators, or nothing if the file lies outside. Follows no links. */
export function pathInside(folder: string, file: string): string | undefined {
  const path = relative(folder, file).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
