import { createHash } from 'node:crypto';
import path from 'node:path';
import { Gzip, Zip, ZipDeflate, type ZipInputFile } from 'fflate';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { memoize } from '../util/memoize.ts';
import { byPath } from '../util/paths.ts';
import { replaceFile } from './files.ts';

export const RELEASE_DIR = 'release';
export const CHECKSUMS = 'SHA256SUMS';
const MAX_ZIP_FILES = 0xffff;
const CHUNK_BYTES = 1 << 15;
/** A larger file is compressed again for each archive, so that the result need not be held. */
const MAX_SHARED_BYTES = 16 << 20;
const BLOCK = 512;
/** The date that npm gives every packed file. */
const TAR_TIME = 499162500;

export interface ArchiveFile {
  path: string;
  content: Buffer;
  executable: boolean;
}

/** Hands its bytes to `write` as it makes them, so that no archive is ever held in memory. */
export type Archive = (write: (chunk: Uint8Array) => void) => void;

const modeOf = ({ executable }: ArchiveFile) => (executable ? 0o755 : 0o644);

/** The same bytes on any machine: sorted, one date, and fflate's compression, since zlib's differs by build. */
export function zipOf(files: ArchiveFile[]): Archive {
  if (files.length > MAX_ZIP_FILES) {
    const message = `A plugin of ${files.length} files is over an archive's limit of ${MAX_ZIP_FILES}.`;
    throw new HookwrightError([error('too-large', message, 'Add some to `exclude`.')]);
  }
  // A zip holds local time, so a local date is the one that gives the same fields in every zone.
  const mtime = new Date(2000, 0, 15, 12);
  return (write) => {
    const zip = new Zip((failure, chunk) => {
      if (failure) throw failure;
      write(chunk);
    });
    for (const file of files.toSorted(byPath)) {
      const fields = { filename: file.path, mtime, os: 3, attrs: (0o100000 | modeOf(file)) << 16 };
      if (file.content.length > MAX_SHARED_BYTES) {
        const entry = Object.assign(new ZipDeflate(file.path), fields);
        zip.add(entry);
        compress([file.content], entry);
      } else {
        const { bytes, ...summary } = deflated(file.content);
        const entry: ZipInputFile = { ...fields, ...summary };
        zip.add(entry);
        entry.ondata?.(null, bytes, true);
      }
    }
    zip.end();
  };
}

// Hosts share most of a plugin's files, so each is compressed once for all their archives.
const deflated = memoize((content: Buffer) => {
  const chunks: Uint8Array[] = [];
  const entry = new ZipDeflate('');
  entry.ondata = (failure, chunk) => {
    if (failure) throw failure;
    chunks.push(chunk);
  };
  compress([content], entry);
  const { compression, flag, crc, size } = entry;
  return { compression, flag, crc, size, bytes: Buffer.concat(chunks) };
}, new WeakMap());

/** A tarball in the form that `npm publish` takes, as repeatable as the zip. */
export function npmTarballOf(files: ArchiveFile[]): Archive {
  const blocks = files.toSorted(byPath).flatMap((file) => {
    const name = `package/${file.path}`;
    const long = /^[ -~]{1,100}$/.test(name) ? [] : tarEntry('PaxHeader', paxRecord(` path=${name}\n`), 0o644, 'x');
    return [...long, ...tarEntry(name, file.content, modeOf(file), '0')];
  });
  return (write) => compress([...blocks, Buffer.alloc(2 * BLOCK)], new Gzip({ mtime: 0 }, write));
}

/** Writes the archives and their checksums into `release/`, and leaves all else there. */
export function writeRelease(projectDir: string, archives: Map<string, Archive>): void {
  const dir = path.join(projectDir, RELEASE_DIR);
  if (fs.lstatSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
    const at = { file: RELEASE_DIR };
    throw new HookwrightError([error('foreign-output', 'This must be a real folder.', 'Move it away.', at)]);
  }
  fs.ensureDirSync(dir);
  // An archive with several names is compressed once.
  const made = new Map<Archive, { file: string; sum: string }>();
  const sums = [...archives].map(([name, archive]) => {
    const file = path.join(dir, name);
    const first = made.get(archive);
    if (first) replaceFile(file, (temporary) => fs.copyFileSync(first.file, temporary, fs.constants.COPYFILE_EXCL));
    const sum = first?.sum ?? writeArchive(file, archive);
    made.set(archive, { file, sum });
    return `${sum}  ${name}\n`;
  });
  replaceFile(path.join(dir, CHECKSUMS), sums.join(''));
}

/** Returns its SHA-256. */
function writeArchive(file: string, archive: Archive): string {
  let sum = '';
  replaceFile(file, (temporary) => {
    const hash = createHash('sha256');
    const descriptor = fs.openSync(temporary, 'wx');
    try {
      archive((chunk) => {
        hash.update(chunk);
        fs.writeFileSync(descriptor, chunk);
      });
    } finally {
      fs.closeSync(descriptor);
    }
    sum = hash.digest('hex');
  });
  return sum;
}

/** In small chunks, since the compressor copies whatever it is given. */
function compress(parts: Buffer[], compressor: Pick<Gzip, 'push'>): void {
  for (const part of parts)
    for (let at = 0; at < part.length; at += CHUNK_BYTES) compressor.push(part.subarray(at, at + CHUNK_BYTES));
  compressor.push(new Uint8Array(0), true);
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
