import path from 'node:path';
import { readJson, realPath } from '../adapter/installs/records.ts';
import type { InstalledCopy } from '../adapter/installs/types.ts';
import type { Host } from '../adapter/types.ts';
import { type Diagnostic, error, warning } from '../model/diagnostic.ts';
import { shortKey } from '../model/hook-list.ts';
import { asText } from '../model/json.ts';
import { RUNTIME_DIR } from '../model/plugin.ts';
import type { Built } from '../plan/plugin.ts';
import type { Build } from '../project/build.ts';
import { codeOf, compareCopy, type Drift, describeDrift, hookListOf, type Tree, wiringsByKey } from './compare.ts';
import { toRun, updateAdvice } from './remedy.ts';
import type { Examination, ExaminedCopy } from './types.ts';

export interface CopyReport extends Pick<ExaminedCopy, 'name' | 'id' | 'dir' | 'how' | 'enabled'> {
  version?: string;
  hooks: number;
  /** `intact`: whole, with no source here to compare it with. */
  state: 'current' | 'intact' | 'drifted' | 'damaged' | 'missing';
  drift?: Drift;
}

export function examineCopy(copy: ExaminedCopy, exam: Examination, findings: Diagnostic[]): CopyReport {
  const { name, id, dir, how, enabled, tree, built } = copy;
  const { build, installs } = exam;
  const { version, hooks } = hookListOf(tree);
  const report = { name, id, dir, how, enabled, version, hooks: hooks.length };
  if (!exam.copies.some((other) => other.name === name && other.enabled))
    findings.push(warning('install-disabled', `${id} is installed but disabled.`, toRun(copy.enable)));
  // What is switched off does no harm.
  const fault = enabled ? error : warning;
  const builtDir = build && built && path.join(build.project.dir, built.dir);
  const isOutput = builtDir !== undefined && realPath(builtDir) === realPath(dir);
  const advice = isOutput ? 'Run `hookwright generate`.' : updateAdvice(copy, builtDir ?? 'a whole copy');

  if (!tree.size) {
    const fix = isOutput || copy.update.length ? advice : `${toRun(copy.remove)} Then install it from where it is now.`;
    findings.push(fault('install-missing', `${id} runs from ${dir}, which is gone.`, fix));
    return { ...report, state: 'missing' };
  }
  const drift = built ? compareCopy(tree, plannedTree(built), installs.bookkeeping) : damageOf(tree, exam);
  if (!drift) return { ...report, state: built ? 'current' : 'intact' };
  const says = built ? 'differs from the source' : 'is damaged';
  const fix = isOutput ? 'Run `hookwright generate`; `hookwright check` shows the difference.' : advice;
  findings.push(fault('install-drift', `${id} ${says}: ${describeDrift(drift)}.`, fix));
  return { ...report, state: built ? 'drifted' : 'damaged', drift };
}

/** The project's plugins that this host could run, and does not. */
export function notInstalled({ build, built, copies, absent, installs, host }: Examination): Diagnostic[] {
  return built
    .filter(({ copy, plugin }) => copy === 'plugin' && ![...copies, ...absent].some(({ name }) => name === plugin))
    .map(({ plugin, dir }) => {
      const { project } = build as Build;
      const [root, marketplace] = [project.dir, marketplaceName(host, project)];
      const commands = installs.install({ name: plugin, marketplace, root, dir: path.join(root, dir) });
      return warning('not-installed', `${plugin} is not installed.`, toRun(...commands));
    });
}

/** A plugin that the host's settings turn on, and of which there is no copy to examine. */
export function notFetched(copy: InstalledCopy, { title }: Host): Diagnostic {
  const message = `${copy.id} is turned on, but it is not in ${copy.dir}, so it was not examined and may not run.`;
  const byHand = copy.update.length ? updateAdvice({ ...copy, remote: false }, copy.dir) : toRun(copy.remove);
  const start = `Start ${title} in this folder, and trust it. If that does not fetch it: `;
  return warning('install-absent', message, (copy.byProject && copy.remote ? start : '') + byHand);
}

/** A marketplace that was there first keeps its own name. */
export function marketplaceName({ emit }: Host, project: Build['project']): string {
  const listing = emit.marketplace && readJson(path.join(project.dir, emit.marketplace.path));
  return asText(listing?.name) ?? project.marketplace;
}

const plannedTree = ({ dir, files }: Built): Tree =>
  new Map(files.map((file) => [file.path.slice(dir.length + 1), () => file.content]));

/** With no source, a copy can still be held to its own list of hooks. */
function damageOf(tree: Tree, { host }: Examination): Drift | undefined {
  const { hooks } = hookListOf(tree);
  const { hooksPath } = host.spec;
  const wired = hooksPath && wiringsByKey(tree, hooksPath);
  // The manifest holds a shell line or a native handler as the author wrote it, with no key.
  const keyed = hooks.filter(({ kind }) => kind !== 'command' && kind !== 'native');
  const unwired = wired ? keyed.filter(({ entries }) => entries.some((key) => !wired.has(shortKey(key)))) : [];
  const needed = new Set([
    ...hooks.map(codeOf),
    ...(keyed.length ? [`${RUNTIME_DIR}/start.cjs`, `${RUNTIME_DIR}/dispatch.cjs`] : []),
  ]);
  const files = [
    ...(hooksPath && unwired.length ? [hooksPath] : []),
    ...[...needed].filter((file) => file && !tree.has(file)),
  ];
  if (!files.length) return undefined;
  return { foreign: false, missing: [], extra: [], changed: [], unwired: unwired.map(({ id }) => id), files };
}
