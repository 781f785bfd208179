import path from 'node:path';
import { gzipSync, zipSync } from 'fflate';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { byPath } from '../source/paths.ts';
import { replaceFile } from './files.ts';

export const RELEASE_DIR = 'release';
const MAX_ZIP_FILES = 0xffff;
const BLOCK = 512;
/** The date that npm gives every packed file. */
const TAR_TIME = 499162500;

export interface ArchiveFile {
  path: string;
  content: Buffer;
  executable: boolean;
}

const modeOf = ({ executable }: ArchiveFile) => (executable ? 0o755 : 0o644);

/** The same bytes on any machine: sorted, one date, and fflate's compression, since zlib's differs by build. */
export function zipOf(files: ArchiveFile[]): Uint8Array {
  if (files.length > MAX_ZIP_FILES) {
    const message = `A plugin of ${files.length} files is over an archive's limit of ${MAX_ZIP_FILES}.`;
    throw new HookwrightError([error('too-large', message, 'Add some to `exclude`.')]);
  }
  // A zip holds local time, so a local date is the one that gives the same fields in every zone.
  const mtime = new Date(2000, 0, 15, 12);
  const unix = (file: ArchiveFile) => ({ mtime, os: 3, attrs: (0o100000 | modeOf(file)) << 16 });
  return zipSync(Object.fromEntries(files.toSorted(byPath).map((file) => [file.path, [file.content, unix(file)]])));
}

/** A tarball in the form that `npm publish` takes, as repeatable as the zip. */
export function npmTarballOf(files: ArchiveFile[]): Uint8Array {
  const blocks = files.toSorted(byPath).flatMap((file) => {
    const name = `package/${file.path}`;
    const long = /^[ -~]{1,100}$/.test(name) ? [] : tarEntry('PaxHeader', paxRecord(` path=${name}\n`), 0o644, 'x');
    return [...long, ...tarEntry(name, file.content, modeOf(file), '0')];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { mtime: 0 });
}

/** Writes the files into `release/`, and leaves all else there. */
export function writeRelease(projectDir: string, files: Map<string, Uint8Array>): void {
  const dir = path.join(projectDir, RELEASE_DIR);
  if (fs.lstatSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
    const at = { file: RELEASE_DIR };
    throw new HookwrightError([error('foreign-output', 'This must be a real folder.', 'Move it away.', at)]);
  }
  fs.ensureDirSync(dir);
  for (const [name, content] of files) replaceFile(path.join(dir, name), Buffer.from(content));
}

function tarEntry(name: string, content: Buffer, mode: number, type: string): Buffer[] {
  const header = Buffer.alloc(BLOCK);
  const octal = (value: number, width: number) => `${value.toString(8).padStart(width - 1, '0')}\0`;
  header.write(name, 0, 100);
  const numbers = [octal(mode, 8), octal(0, 8), octal(0, 8), octal(content.length, 12), octal(TAR_TIME, 12)];
  header.write(`${numbers.join('')}${' '.repeat(8)}${type}`, 100);
  header.write('ustar\x0000', 257);
  header.write(
    octal(
      header.reduce((sum, byte) => sum + byte),
      7,
    ),
    148,
  );
  return [header, content, Buffer.alloc(-content.length & (BLOCK - 1))];
}

/** A record starts with its own length, which counts those digits too. */
function paxRecord(text: string): Buffer {
  const size = Buffer.byteLength(text);
  return Buffer.from(`${size + String(size + String(size).length).length}${text}`);
}
