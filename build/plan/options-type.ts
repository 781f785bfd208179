import type { OptionDef } from '../model/options.ts';
import type { Plugin } from '../model/plugin.ts';
import { hasOptions, OPTIONS_HEADER, optionsFileOf } from '../source/options-file.ts';
import { isInside, relativePath } from '../util/paths.ts';
import type { PlannedFile } from './types.ts';

const TYPES: Record<OptionDef['type'], string> = {
  string: 'string',
  number: 'number',
  boolean: 'boolean',
  list: 'string[]',
};

/** The declaration of `ctx.config` for a plugin with options. A build writes nothing outside the project. */
export function optionsTypeFile(plugin: Plugin, projectDir: string): PlannedFile[] {
  const file = optionsFileOf(plugin);
  if (!hasOptions(plugin) || !isInside(projectDir, file)) return [];
  const options = Object.entries(plugin.options).flatMap(([name, option]) => [
    ...docComment(option.description),
    `${keyOf(name)}${option.default === undefined ? '?' : ''}: ${TYPES[option.type]};`,
  ]);
  const unchecked = Object.keys(plugin.config)
    .filter((name) => !Object.hasOwn(plugin.options, name))
    .map((name) => `${keyOf(name)}: unknown;`);
  const members = [...options, ...unchecked].map((line) => `  ${line}\n`).join('');
  const content = Buffer.from(`${OPTIONS_HEADER}\n\nexport interface Options {\n${members}}\n`);
  return [{ path: relativePath(projectDir, file), content, executable: false, step: 'libs' }];
}

const keyOf = (name: string) => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name));

function docComment(description = ''): string[] {
  const text = description.trim().replace(/\s+/g, ' ').replaceAll('*/', '*\\/');
  return text ? [`/** ${text} */`] : [];
}
