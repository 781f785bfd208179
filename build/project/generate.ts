import type { Diagnostic } from '../model/diagnostic.ts';
import { writePlan } from '../output/write.ts';
import { type Build, buildInMemory, sortedUnique } from './build.ts';

export interface GenerateOptions {
  /** A folder in the project. The default is the current one. */
  dir?: string;
  /** Overwrite and remove files that were edited by hand, or that hookwright did not write. */
  force?: boolean;
}

export interface GenerateResult {
  plugins: { name: string; version: string; hosts: string[] }[];
  /** Relative to the project, in the order that they were written. */
  written: string[];
  removed: string[];
  /** Warnings. */
  diagnostics: Diagnostic[];
}

/** Builds every plugin. Bad source, or a refusal, throws a `HookwrightError` and changes nothing. */
export async function generate({ dir = '.', force = false }: GenerateOptions = {}): Promise<GenerateResult> {
  return writeBuild(await buildInMemory(dir), force);
}

export function writeBuild({ project, plan, diagnostics }: Build, force: boolean): GenerateResult {
  const { written, removed, diagnostics: more } = writePlan(project.dir, plan, force);
  const plugins = project.plugins.map(({ meta: { name, version }, hosts }) => ({ name, version, hosts }));
  return { plugins, written, removed, diagnostics: sortedUnique([...diagnostics, ...more]) };
}
