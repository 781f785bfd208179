// scripts/bundle/notices.mjs loads this file on its own, so it imports only Node's modules.
import fs from 'node:fs';
import path from 'node:path';

const LICENCE_FILE = /^((un)?licen[cs]e|copying|notice)([.-](?![cm]?[jt]s$)[\w.-]+)?$/i;

export interface BundledPackage {
  name: string;
  version: string;
  /** Its heading and licence texts, the same wherever it is installed. */
  notice: string;
}

/** The npm packages that have code in one of esbuild's outputs. Its paths are relative to `base`. */
export function bundledPackages(
  base: string,
  { inputs }: { inputs: Record<string, { bytesInOutput: number }> },
): BundledPackage[] {
  const folders = Object.entries(inputs).flatMap(([file, { bytesInOutput }]) =>
    bytesInOutput ? (packageFolderOf(file) ?? []) : [],
  );
  return [...new Set(folders)].map((folder) => readPackage(path.resolve(base, folder)));
}

/** The folder of the npm package that a file is in, if any. */
export const packageFolderOf = (file: string): string | undefined =>
  /^(.*[\\/])?node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+(?=[\\/])/.exec(file)?.[0];

/** Each notice once, in an order that no locale or layout of node_modules changes. */
export const joinNotices = (packages: BundledPackage[]): string =>
  [...new Set(packages.map(({ notice }) => notice))].sort().join('\n');

export const noticeOf = (title: string, text: string): string => `${'='.repeat(79)}\n${title}\n\n${text.trim()}\n`;

export function readPackage(dir: string): BundledPackage {
  const read = (file: string) =>
    new TextDecoder().decode(fs.readFileSync(path.join(dir, file))).replace(/\r\n?/g, '\n');
  const files = fs.readdirSync(dir).sort();
  const manifest = files.includes('package.json') ? JSON.parse(read('package.json')) : {};
  const { name = path.basename(dir), version = '', license, author } = manifest;
  const texts = files
    .filter((file) => LICENCE_FILE.test(file) && fs.statSync(path.join(dir, file)).isFile())
    .map((file) => read(file).trim());
  const by = author ? ` Its author is ${author.name ?? author}.` : '';
  const title = `${name} ${version} (${license?.type ?? license ?? 'no licence stated'})`;
  return { name, version, notice: noticeOf(title, texts.join('\n\n') || `The package has no licence file.${by}`) };
}
