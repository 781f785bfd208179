import { type Diagnostic, HookwrightError, hasErrors } from '../model/diagnostic.ts';
import { findLinkedOutput } from '../output/disk.ts';
import { type BundleOptions, startBundler } from '../plan/bundle/bundle.ts';
import { planProject } from '../plan/plan.ts';
import { checkManifests, lintPlugin } from '../source/lint/index.ts';
import { reachOfHooks } from '../source/lint/reach.ts';
import { type LoadedProject, type LoadOptions, loadProject } from '../source/load.ts';
import { markTraits } from '../source/traits.ts';

export interface Build {
  project: LoadedProject;
  plan: Awaited<ReturnType<typeof planProject>>;
  /** Warnings only. */
  diagnostics: Diagnostic[];
}

export interface BuildOptions extends LoadOptions, BundleOptions {
  /** For a caller that shows no warnings, which are all that lint gives. */
  skipLint?: boolean;
}

/** Loads, validates and plans the project that `dir` is in. Throws every error at once, and writes nothing. */
export async function buildInMemory(dir: string, options: BuildOptions = {}): Promise<Build> {
  const found: Diagnostic[] = [];
  const project = await loadProject(dir, found, { ...options, onCodeToBundle: startBundler });
  found.push(...findLinkedOutput(project.dir, project.out));
  for (const plugin of project.plugins) {
    const reaches = reachOfHooks(plugin);
    if (!options.skipLint) found.push(...lintPlugin(plugin, reaches, project));
    found.push(...checkManifests(plugin));
    markTraits(plugin, reaches);
  }
  const plan = await planProject(project, found, options);
  const diagnostics = sortedUnique(found);
  if (hasErrors(diagnostics)) throw new HookwrightError(diagnostics);
  return { project, plan, diagnostics };
}

/** Each diagnostic once, by position. One fault is found again for each host, and for each plugin that shares a lib. */
export function sortedUnique(diagnostics: Diagnostic[]): Diagnostic[] {
  const pad = (number = 0) => String(number).padStart(8);
  const keyed = new Map(
    diagnostics.map((each) => [`${each.file ?? ''}\0${pad(each.line)}${pad(each.column)}${each.message}`, each]),
  );
  return [...keyed.keys()].sort().map((key) => keyed.get(key) as Diagnostic);
}
