import type { Diagnostic } from '../model/diagnostic.ts';
import { buildInMemory } from './build.ts';
import { writeBuild } from './write-build.ts';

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
