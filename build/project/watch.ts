import { type Diagnostic, error, HookwrightError } from '../model/diagnostic.ts';
import { locateProject } from '../source/registry/locate.ts';
import { buildInMemory } from './build.ts';
import type { GenerateOptions, GenerateResult } from './generate.ts';
import { nextChange } from './watch-changes.ts';
import { inputsOf, NO_INPUTS, type WatchedInputs } from './watch-inputs.ts';
import { writeBuild } from './write-build.ts';

export type Attempt = ({ ok: true } & GenerateResult) | { ok: false; diagnostics: Diagnostic[] };

export interface WatchOptions extends GenerateOptions {
  signal: AbortSignal;
  onBuild(attempt: Attempt): void;
}

/** Builds now and after each change, until `signal` aborts. Throws only if `dir` is in no project. */
export async function watch({ dir: start = '.', force, signal, onBuild }: WatchOptions): Promise<void> {
  const { dir } = locateProject(start);
  let edited = true;
  let reported = '';
  let inputs = NO_INPUTS;
  while (!signal.aborted) {
    const began = Date.now();
    const { attempt, read } = await build(dir, force);
    // Ctrl-C also reaches the bundler's process, which fails a build that is under way.
    if (signal.aborted && !attempt.ok) return;
    // --force applies only to the first build, so that it does not discard edits made hours later.
    if (attempt.ok) force = false;
    const state = JSON.stringify([attempt.ok, attempt.diagnostics]);
    if (edited || state !== reported || (attempt.ok && attempt.written.length + attempt.removed.length))
      onBuild(attempt);
    reported = state;

    inputs = read ?? inputs;
    // What mends a failed build can be anywhere: a missing import, a package, an edit in the output.
    const retryMs = attempt.ok ? undefined : Math.max(500, 5 * (Date.now() - began));
    edited = await nextChange(inputs, { since: began, retryMs, signal });
  }
}

/** `read` is absent if the source does not build. */
async function build(dir: string, force = false): Promise<{ attempt: Attempt; read?: WatchedInputs }> {
  let read: WatchedInputs | undefined;
  try {
    // With the registry gone, the search would go on to a project further up.
    if (locateProject(dir).dir !== dir)
      throw new HookwrightError([error('no-registry', `${dir} has no registry any more.`, 'Restore it.')]);
    const inputFiles = new Set<string>();
    const built = await buildInMemory(dir, { inputFiles });
    read = inputsOf(built.project, inputFiles);
    return { attempt: { ok: true, ...writeBuild(built, force) }, read };
  } catch (cause) {
    const fix = 'Correct that; the build is tried again.';
    const diagnostics =
      cause instanceof HookwrightError ? cause.diagnostics : [error('system', `${(cause as Error).message}.`, fix)];
    return { attempt: { ok: false, diagnostics }, read };
  }
}
