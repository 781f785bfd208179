import type { SourceCheckout } from './checkout.ts';
import { toCrlf, toLf } from './line-endings.ts';
import type { ScannedFile } from './scan.ts';

const CODE = /\.((ba|z|k|fi)?sh|awk|sed|py|[cm]?[jt]sx?|rb|pl|pm|php|lua|ps[dm]?1|bat|cmd)$/i;
// What a host parses. A BOM would hide front matter, and is not JSON.
const READ_BY_HOST = /^(skills\/(.*\/)?SKILL\.md|(agents|commands|output-styles)\/.*\.md|(\.mcp|\.lsp|package)\.json)$/;
const BATCH = /\.(bat|cmd)$/i;
// A batch file that starts like this is a shell script too, and sh cannot read CRLF.
const ALSO_SHELL = /^(:[ ;<]|#!)/;
// Windows PowerShell needs the mark to read UTF-8.
const KEEPS_BOM = /\.ps[dm]?1$/i;
const BOM = Buffer.from('\ufeff');

/** What ships for each file. Data keeps its bytes. `scripts` are the paths that hooks run, whatever their names. */
export function shippedBytes(files: ScannedFile[], scripts: Set<string>, checkout: SourceCheckout): Buffer[] {
  const bytesOf = ({ absolute }: ScannedFile) => checkout.tree.read(absolute);
  const isScript = (file: ScannedFile) =>
    scripts.has(file.path) || CODE.test(file.path) || READ_BY_HOST.test(file.path) || hasShebang(bytesOf(file));
  const data = new Set(files.filter((file) => !isScript(file)));
  const cloned = checkout.asCloned(new Map([...data].map((file) => [file.absolute, bytesOf(file)])));
  return files.map((file) =>
    data.has(file) ? (cloned.get(file.absolute) as Buffer) : scriptBytes(file.path, bytesOf(file)),
  );
}

/** A script gets the line endings that let it run, however it was saved, and loses a BOM that would hide its shebang. */
export function scriptBytes(file: string, bytes: Buffer): Buffer {
  // A compiled program, UTF-16, or a script with an archive at its end.
  if (bytes.includes(0)) return bytes;
  const text = KEEPS_BOM.test(file) ? bytes : withoutBom(bytes);
  return BATCH.test(file) && !ALSO_SHELL.test(text.toString('latin1', 0, 2)) ? toCrlf(text) : toLf(text);
}

const withoutBom = (bytes: Buffer) =>
  bytes[0] === BOM[0] && BOM.equals(bytes.subarray(0, 3)) ? bytes.subarray(3) : bytes;

function hasShebang(bytes: Buffer): boolean {
  const text = withoutBom(bytes);
  return String.fromCharCode(text[0] ?? 0, text[1] ?? 0) === '#!';
}
