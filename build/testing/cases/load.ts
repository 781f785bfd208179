import path from 'node:path';
import fg from 'fast-glob';
import { type Diagnostic, error, HookwrightError } from '../../model/diagnostic.ts';
import { mergeDeep } from '../../model/json.ts';
import type { Locate, Plugin, Project } from '../../model/plugin.ts';
import { parseFields } from '../../source/registry/fields.ts';
import { readYaml } from '../../source/registry/yaml.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import { checkCase, checkStep } from './rules.ts';
import { caseShape, expectShape, fileShape, settingShape, stepShape } from './schema.ts';
import { type Case, type CaseStep, STEP_KINDS } from './types.ts';

const CASE_FILES = ['**/{cases,*.cases}.{yaml,yml}', '**/cases/*.{yaml,yml}'];

/** The plugin's cases, in the order of their files. Errors go to `diagnostics`. */
export function loadCases(plugin: Plugin, project: Project, diagnostics: Diagnostic[]): Case[] {
  return caseFiles(plugin, project).flatMap((file) => {
    try {
      const { value, at } = readYaml(file, relativePath(project.dir, file));
      const { defaults = {}, cases = {} } = parseFields(fileShape, value, at, diagnostics);
      const shared = parseFields(settingShape, defaults, under(at, 'defaults'), diagnostics);
      checkCase(shared, plugin, under(at, 'defaults'), diagnostics);
      return Object.entries(cases).map(([name, written]): Case => {
        const here = under(at, 'cases', name);
        const { steps = [], ...own } = parseFields(caseShape, written, here, diagnostics);
        checkCase(own, plugin, here, diagnostics);
        return {
          ...mergeDeep(shared, own),
          name,
          at: here(),
          setup: [shared.setup, own.setup].filter(Boolean).join('\n') || undefined,
          steps: steps.flatMap((each, index) =>
            readStep(each, index, under(here, 'steps', index), plugin, diagnostics),
          ),
        };
      });
    } catch (cause) {
      if (!(cause instanceof HookwrightError)) throw cause;
      diagnostics.push(...cause.diagnostics);
      return [];
    }
  });
}

function caseFiles({ root, registryFile, files }: Plugin, { dir, out, plugins }: Project): string[] {
  const options = { absolute: true, followSymbolicLinks: false, ignore: ['**/node_modules/**', 'skills/**'] };
  const found = [...new Set([root, path.dirname(registryFile)])].flatMap((cwd) =>
    fg.sync(CASE_FILES, { ...options, cwd }).map((file) => path.resolve(file)),
  );
  // A file with such a name that ships is the plugin's data, and holds no cases.
  const shipped = new Set(files.map(({ source }) => source));
  const others = [path.join(dir, out), ...plugins.map((plugin) => plugin.root).filter((each) => !isInside(each, root))];
  return [...new Set(found)]
    .filter((file) => !shipped.has(file) && !others.some((each) => isInside(each, file)))
    .sort();
}

const under =
  (at: Locate, ...above: (string | number)[]): Locate =>
  (...rest) =>
    at(...above, ...rest);

function readStep(written: unknown, index: number, at: Locate, plugin: Plugin, diagnostics: Diagnostic[]): CaseStep[] {
  const before = diagnostics.length;
  const fields = parseFields(stepShape, written, at, diagnostics);
  const [kind, second] = STEP_KINDS.filter((each) => fields[each] !== undefined);
  const clean = diagnostics.length === before;
  const expect = fields.expect && parseFields(expectShape, fields.expect, under(at, 'expect'), diagnostics);
  if (!kind || second) {
    const message = second ? `This step is both "${kind}" and "${second}".` : 'This step does nothing.';
    const fix = `Give each step one of: ${STEP_KINDS.join(', ')}.`;
    if (clean) diagnostics.push(error(second ? 'bad-combination' : 'missing-key', message, fix, at()));
    return [];
  }
  const { input = {}, output, fails } = fields;
  const value = fields[kind] === true ? '' : String(fields[kind]);
  const step: CaseStep = { kind, value, input, output, fails, expect, number: index + 1, at: at() };
  checkStep(step, plugin, at, diagnostics);
  return [step];
}
