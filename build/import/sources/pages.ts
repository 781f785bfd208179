import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import { readPage } from '../../adapter/front-matter.ts';
import { REFERENCE_FORMAT } from '../../hosts/source-formats.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { isObject } from '../../model/json.ts';
import { cleanPath, isInside } from '../../util/paths.ts';
import { shownPath } from './json-file.ts';
import type { HookMap, Origin } from './origin.ts';

export const PAGE_KINDS = ['skills', 'agents', 'commands'];

/** The files and folders that hold the plugin's skills, agents and commands. */
export function pagePaths({ root, manifest, extent }: Origin): string[] {
  const paths = PAGE_KINDS.flatMap((kind) => {
    const named = pathsAt(manifest[kind]);
    // Where plugins share a root, each has only those that it names.
    return extent === 'shared' && named.length ? named : [kind, ...named];
  });
  return [...new Set(paths)].filter(
    (each) => isInside(root, path.join(root, each)) && fs.existsSync(path.join(root, each)),
  );
}

/** The paths in a manifest's field, which may be one path or a list. */
export const pathsAt = (field: unknown): string[] =>
  [field].flat().flatMap((each) => (typeof each === 'string' ? cleanPath(each) : []));

/** The pages at or below these paths. Gemini's commands are TOML. */
export const pagesAt = (root: string, paths: string[]): string[] =>
  paths.flatMap((each) =>
    fs.statSync(path.join(root, each)).isFile()
      ? each
      : fg
          .sync('**/*.{md,toml}', {
            cwd: path.join(root, each),
            followSymbolicLinks: false,
            ignore: ['**/node_modules/**'],
          })
          .sort()
          .map((file) => path.posix.join(each, file)),
  );

/** The hooks in the front matter of skills, agents and commands. */
export function pageHooks(origin: Origin, projectDir: string): HookMap[] {
  const { root, isPlugin } = origin;
  return pagesAt(root, pagePaths(origin)).flatMap((page) => {
    const absolute = path.join(root, page);
    const text = pageText(absolute);
    const events = /^hooks:/m.test(text) ? readPage(text).fields.hooks : undefined;
    if (!isObject(events)) return [];
    const file = { absolute, value: {}, at: () => ({ file: shownPath(absolute, projectDir) }), repeats: () => [] };
    return {
      file,
      key: ['hooks'],
      events,
      root,
      inProject: !isPlugin,
      readers: [REFERENCE_FORMAT],
      owner: 'page',
      isExtra: true,
    };
  });
}

/** The build converts pages that were written for Claude. This warns of what in another host's pages it cannot convert. */
export function reportForeignPages(origin: Origin, projectDir: string): Diagnostic[] {
  const { root, format } = origin;
  if (format === REFERENCE_FORMAT) return [];
  return pagesAt(root, pagePaths(origin)).flatMap((page) => {
    const text = pageText(path.join(root, page));
    const fields = page.endsWith('SKILL.md') ? {} : readPage(text).fields;
    const keys = ['tools', 'model'].filter((key) => key in fields).map((key) => `\`${key}\``);
    const variables = Object.keys(format.variables).map((name) => `\${${name}}`);
    const own = [...keys, ...variables.filter((each) => text.includes(each))];
    if (!own.length) return [];
    const message = `This page has ${own.join(' and ')} in the words of ${format.host.title}, which other hosts may not know.`;
    const fix = "Write Claude Code's names instead. The build converts those for every host.";
    return warning('not-imported', message, fix, { file: shownPath(path.join(root, page), projectDir) });
  });
}

const pageText = (absolute: string): string =>
  fs
    .readFileSync(absolute, 'utf8')
    .replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n');
