import { hosts } from '../hosts/index.ts';
import type { Diagnostic } from '../model/diagnostic.ts';
import type { LoadedProject } from '../source/load.ts';
import type { BundleOptions } from './bundle/bundle.ts';
import { findClashes } from './clashes.ts';
import { branchAttributes, ignoreFile, outputAttributes, uncommittedPaths } from './git-files.ts';
import { optionsTypeFile } from './options-type.ts';
import { type Built, planPlugin } from './plugin.ts';
import { followEnabled } from './shared-files/enabled.ts';
import { marketplaceFile } from './shared-files/marketplace.ts';
import { projectWiring, settingsEntries } from './shared-files/project-wiring.ts';
import { type Plan, type SharedFile, STEPS } from './types.ts';

/** Every file of the output, in memory and in the order to write it. */
export async function planProject(
  project: LoadedProject,
  diagnostics: Diagnostic[],
  options: BundleOptions = {},
): Promise<Plan & { built: Built[] }> {
  const planned = (
    await Promise.all(project.plugins.map((plugin) => planPlugin(plugin, project, diagnostics, options)))
  ).flat();
  const byHost = Object.values(hosts).map((host) => ({ host, copies: planned.filter((each) => each.host === host) }));
  const built = byHost.flatMap(({ copies }) => copies);
  const shipped = built.filter(({ copy }) => copy === 'plugin');
  if (project.branches) for (const { dir, files } of shipped) files.push(branchAttributes(dir));
  for (const each of built) diagnostics.push(...findClashes(each, project.dir));

  const files = STEPS.flatMap((step) => built.flatMap((each) => each.files.filter((file) => file.step === step)));
  const wiring = byHost.flatMap(({ host, copies }) =>
    projectWiring(
      host,
      project,
      copies.filter(({ copy }) => copy === 'project'),
    ).map((file) => followEnabled(file, host, project, copies)),
  );
  const marketplaces = byHost.flatMap(({ host: { emit }, copies }) =>
    emit.marketplace
      ? [
          marketplaceFile(
            emit.marketplace,
            project,
            copies.filter(({ copy }) => copy === 'plugin'),
          ),
        ]
      : [],
  );
  const roots = built.map(({ dir }) => dir);
  const types = project.plugins.flatMap((plugin) => optionsTypeFile(plugin, project.dir));
  const commitsOthers = shipped.length < built.length || types.length > 0;
  const uncommitted = project.branches
    ? uncommittedPaths(
        project.out,
        shipped.map(({ dir }) => dir),
        commitsOthers,
      )
    : [];
  const gitFiles = [
    outputAttributes(project.out, roots, uncommitted.length > 0),
    ...(uncommitted.length ? [ignoreFile(project.out, uncommitted)] : []),
  ];
  return {
    out: project.out,
    formerOuts: project.formerOuts,
    files: [...gitFiles, ...types, ...files],
    shared: [...wiring, ...marketplaces],
    settings: Object.values(project.projectSettings),
    unwire: (path) => unwire(project, path),
    roots,
    uncommitted,
    built,
  };
}

function unwire(project: LoadedProject, path: string): SharedFile {
  const each = Object.values(hosts).flatMap((host) =>
    projectWiring(host, { ...project, projectSettings: { [host.name]: path } }, []).slice(0, 1),
  );
  return {
    path,
    wanted: false,
    entries: settingsEntries,
    update: (current, context) => each.reduce((value, file) => file.update(value, context), current),
  };
}
