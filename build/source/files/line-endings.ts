import { askGit, isBlob } from '../../util/git.ts';
import { relativePath } from '../../util/paths.ts';

// Windows limits a command line to 32,767 characters.
const FILES_PER_CALL = 120;
// A row of `git ls-files --stage --eol`. An untracked file has no mode, id or stage.
const ROW = /^(?:\d+ (?<id>\w+) \d\t)?i\/(?<index>\S*) +w\/(?<tree>\S*) +attr\/(?<attribute>[^\t]*)\t(?<file>.*)$/s;

interface Row {
  id?: string;
  /** The line endings in the index and in the working tree: `lf`, `crlf`, `mixed`, `none`, or `-text` for binary. */
  index: string;
  tree: string;
  attribute: string;
  file: string;
}

/** Of these files with CRLF in the repository at `top`, those that git stores with LF, or will once they are added. */
export function convertedByGit(top: string, contents: Map<string, Buffer>): string[] {
  // On macOS git composes the accents in a name, and the disk may not.
  const byName = new Map([...contents.keys()].map((file) => [relativePath(top, file).normalize(), file]));
  let autocrlf: boolean | undefined;
  const hasAutocrlf = () => {
    autocrlf ??= /^(true|yes|on|1|input)$/im.test(askGit(top, ['config', 'core.autocrlf']) ?? '');
    return autocrlf;
  };

  const isConverted = ({ id, index, tree, attribute }: Row, bytes: Buffer): boolean => {
    // Git leaves a file alone that was committed with CRLF.
    if (index === 'crlf' || index === 'mixed' || attribute.startsWith('-text')) return false;
    // This holds even if the setting that converted the checkout is gone, as when WSL reads a clone made by Windows.
    if (index === 'lf' && id && isBlob(id, toLf(bytes))) return true;
    if (/^text(?!=auto)/.test(attribute)) return true;
    return tree !== '-text' && (attribute.startsWith('text=auto') || hasAutocrlf());
  };

  const names = [...contents.keys()].map((file) => relativePath(top, file));
  return listLineEndings(top, names).flatMap((row) => {
    const file = byName.get(row.file.normalize());
    return file && isConverted(row, contents.get(file) as Buffer) ? file : [];
  });
}

/** Changes no other byte, so it suits any encoding that holds ASCII. */
export function toLf(bytes: Buffer): Buffer {
  if (!bytes.includes(0x0d) || !bytes.includes('\r\n')) return bytes;
  const result = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++)
    if (bytes[at] !== 0x0d || bytes[at + 1] !== 0x0a) result[length++] = bytes[at] as number;
  return result.subarray(0, length);
}

export const toCrlf = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');

function listLineEndings(top: string, files: string[]): Row[] {
  const command = ['--literal-pathspecs', 'ls-files', '-z', '--stage', '--others', '--exclude-standard', '--eol', '--'];
  const rows: string[] = [];
  for (let start = 0; start < files.length; start += FILES_PER_CALL)
    rows.push(...(askGit(top, [...command, ...files.slice(start, start + FILES_PER_CALL)])?.split('\0') ?? []));
  return rows.flatMap((row) => (ROW.exec(row)?.groups as Row | undefined) ?? []);
}
