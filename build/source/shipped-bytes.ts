import { isUtf8 } from 'node:buffer';

// Formats in which a carriage return is data, even when all else is text.
const EXACT = /\.(pdf|eml|ics|vcf|patch|diff|http|bin|dat)$/i;
const WANTS_CRLF = /\.(bat|cmd)$/i;
// A batch file that starts like this is a shell script too, and sh cannot read CRLF.
const ALSO_SHELL = /^(:[ ;<]|#!)/;
// Windows PowerShell and Excel need the mark to read UTF-8.
const KEEPS_BOM = /\.(ps1|psm1|psd1|csv|tsv)$/i;

/** A text file gets the same line endings on every checkout, and loses a BOM that would hide a shebang or front matter. */
export function shippedBytes(file: string, bytes: Buffer): Buffer {
  const marked = bytes[0] === 0xef && !KEEPS_BOM.test(file);
  if (!marked && !bytes.includes('\r') && !WANTS_CRLF.test(file)) return bytes;
  if (EXACT.test(file) || bytes.includes(0) || !isUtf8(bytes)) return bytes;
  const text = new TextDecoder('utf-8', { ignoreBOM: !marked }).decode(bytes);
  return Buffer.from(text.replace(/\r?\n/g, WANTS_CRLF.test(file) && !ALSO_SHELL.test(text) ? '\r\n' : '\n'));
}
