import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import { hosts } from '../../hosts/index.ts';
import { SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { asObject } from '../../model/json.ts';
import type { ImportSources } from './find.ts';
import { readJsonIfValid, shownPath } from './json-file.ts';

const PLUGIN_FILES = ['hooks.json', 'hooks/*.json', '.*-plugin/plugin.json'];
const PROJECT_FILES = [
  ...SOURCE_FORMATS.flatMap(({ project }) => project.files.map((file) => `${project.folder}/${file}`)),
  '.*/{hooks,settings}.json',
];

/** A warning for each file with hooks, in and around the plugins, that the import did not read. */
export function reportUnread({ dir, origins }: ImportSources, projectDir: string): Diagnostic[] {
  const read = new Set(origins.flatMap(({ hookMaps }) => hookMaps.map(({ file }) => file.absolute)));
  const folders = [...new Set([dir, ...origins.map(({ root }) => root)])];
  const find = (globs: string[], among = folders) =>
    [
      ...new Set(
        among.flatMap((cwd) =>
          fg.sync(globs, { cwd, dot: true, suppressErrors: true }).map((file) => path.join(cwd, file)),
        ),
      ),
    ].filter((file) => !read.has(file));
  const hasHooks = (file: string) =>
    Object.values(asObject(readJsonIfValid(file, projectDir)?.value.hooks)).some(
      (list) => Array.isArray(list) && list.length,
    );
  const report = (file: string, message: string, fix: string) =>
    warning('not-imported', message, fix, { file: shownPath(file, projectDir) });

  const ofProjects = find(PROJECT_FILES).filter(hasHooks);
  const ofPlugins = find(
    PLUGIN_FILES,
    origins.map(({ root }) => root),
  ).filter(hasHooks);
  const inToml = find(['config.toml', '.*/config.toml']).filter((file) =>
    /^\s*\[+hooks\.[A-Z]/m.test(fs.readFileSync(file, 'utf8')),
  );
  const byHand = 'Add to the registry those that should run.';
  return [
    ...ofProjects.map((file) =>
      report(
        file,
        'These hooks of the project are not imported.',
        'To make a plugin of them, import this file with -C.',
      ),
    ),
    ...ofPlugins.map((file) =>
      report(
        file,
        'These hooks are not imported, as no manifest in a format that import reads names this file.',
        byHand,
      ),
    ),
    ...inToml.map((file) => report(file, 'Hooks in TOML are not imported.', byHand)),
    ...find(['package.json']).flatMap((file) =>
      hostsWithExtensions(file, projectDir).map((title) =>
        report(
          file,
          `The extensions for ${title} that this file names are not imported. The hooks take their place there.`,
          'Rewrite as a `handler` what no hook does.',
        ),
      ),
    ),
  ];
}

/** A host with no shell hooks finds a package's extensions under its own name. */
function hostsWithExtensions(packageFile: string, projectDir: string): string[] {
  const fields = readJsonIfValid(packageFile, projectDir)?.value ?? {};
  return Object.values(hosts).flatMap(({ name, title }) => (asObject(fields[name]).extensions ? title : []));
}
