import { isDeepStrictEqual } from 'node:util';
import { realPath } from '../adapter/installs/records.ts';
import type { Offer, PersonalStep, Rollout } from '../adapter/rollout/types.ts';
import type { Host } from '../adapter/types.ts';
import { marketplaceName } from '../doctor/copies.ts';
import { HOST_NAMES, hostsNamed } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../model/diagnostic.ts';
import { findEscape } from '../output/disk.ts';
import { removeFile } from '../output/files.ts';
import { extendFile } from '../output/user-files.ts';
import { offerOf } from '../plan/shared-files/enabled.ts';
import { buildInMemory } from '../project/build.ts';
import { findProblems } from '../project/problems.ts';
import { git } from '../util/git.ts';
import { gitRoot } from '../util/git-root.ts';
import { checkUrl, remoteOffers } from './remote.ts';
import { openSettings } from './settings-file.ts';

export interface EnableOptions {
  dir: string;
  /** The git URL of the repository that has the plugins. Absent: the project that `dir` is in. */
  source?: string;
  hosts?: string[];
  /** Absent: all of them. Those that are not named stay as they are. */
  plugins?: string[];
  /** Take the plugins' entries out instead. */
  off?: boolean;
  /** Replace a marketplace of the same name that is somewhere else. */
  force?: boolean;
}

export interface EnabledHost {
  name: string;
  title: string;
  /** Its settings file, relative to `dir`, and what became of it. Absent where no setting can turn a plugin on. */
  file?: { path: string; state: 'created' | 'updated' | 'removed' | 'unchanged' };
  /** The plugins that the file now turns on. */
  plugins: string[];
  /** What is left for each person to do. */
  steps: PersonalStep[];
}

export interface EnableResult {
  /** The folder that holds the settings. */
  dir: string;
  hosts: EnabledHost[];
  /** Warnings. */
  diagnostics: Diagnostic[];
}

interface Offers {
  dir: string;
  offers: Map<Host, Offer>;
}

/** Turns plugins on for everyone who opens a repository. It changes every host's settings, or none. */
export async function enable(options: EnableOptions): Promise<EnableResult> {
  const hosts = hostsNamed(options.hosts ?? HOST_NAMES);
  const { dir, offers } = options.source
    ? { dir: realPath(gitRoot(options.dir) ?? options.dir), offers: await remoteOffers(options.source, hosts) }
    : await ownOffers(options, hosts);
  checkNames([...offers.values()], options);

  const edits = [...offers].flatMap(
    ([host, offer]) => (host.rollout && planEdit(host, host.rollout, offer, dir, options)) ?? [],
  );
  for (const { report, text } of edits) {
    if (report.file?.state === 'removed') removeFile(dir, report.file.path);
    else if (report.file && text !== undefined) extendFile(dir, report.file.path, text);
  }
  const reports = edits.map(({ report }) => report);
  return { dir, hosts: reports, diagnostics: await findIgnored(dir, reports) };
}

async function ownOffers({ dir, off }: EnableOptions, hosts: Host[]): Promise<Offers> {
  const build = await buildInMemory(dir).catch((cause) => {
    if (!(cause instanceof HookwrightError) || cause.diagnostics[0]?.code !== 'no-registry') throw cause;
    const fix = "For another repository's plugins, give its URL with --source.";
    throw new HookwrightError([{ ...cause.diagnostics[0], fix }]);
  });
  const { project, plan } = build;
  if (!off && findProblems(build).problems.length) {
    const message = 'The output is not what the source builds, so the settings could name what is not there.';
    throw new HookwrightError([error('stale-output', message, 'Run `hookwright generate` first.')]);
  }
  if (project.branches) checkUrl(project.branches.url ?? missingUrl());
  const offerFor = (host: Host) => ({
    ...offerOf(host, project, plan.built),
    marketplace: marketplaceName(host, project),
  });
  return { dir: project.dir, offers: new Map(hosts.map((host) => [host, offerFor(host)])) };
}

function missingUrl(): never {
  const message = "With `branches: true`, the hosts fetch the plugins by the repository's URL, and it has none.";
  throw new HookwrightError([error('usage', message, 'Set `repository` in the root registry.')]);
}

function checkNames(offers: Offer[], { source = 'This project', plugins = [], hosts }: EnableOptions): void {
  const known = [...new Set(offers.flatMap((offer) => offer.plugins.map(({ name }) => name)))];
  if (!known.length) {
    const message = `${source} has no plugin that hookwright built${hosts ? ` for ${hosts.join(' or ')}` : ''}.`;
    const fix = 'Check `hosts` in its registry, and that its output or its plugin branches are pushed.';
    throw new HookwrightError([error('usage', message, fix)]);
  }
  const unknown = plugins.filter((name) => !known.includes(name));
  const fix = `Use one of: ${known.join(', ')}.`;
  if (unknown.length)
    throw new HookwrightError(unknown.map((name) => error('usage', `There is no plugin "${name}".`, fix)));
}

/** One host's report, and its file's new text if that changes. Undefined if the host has nothing to do with the plugins. */
function planEdit(host: Host, rollout: Rollout, all: Offer, dir: string, options: EnableOptions) {
  const { file } = rollout;
  const opened = openSettings(dir, file);
  const before = rollout.enabledIn(opened.settings, all);
  const isChosen = (name: string) => options.plugins?.includes(name) ?? true;
  const isWanted = (name: string) => (isChosen(name) ? !options.off : before.includes(name));
  const offer = { ...all, plugins: all.plugins.filter(({ name }) => isWanted(name)) };
  const rival = rollout.rivalIn?.(opened.settings, all);
  // With nothing to turn on, the file may still hold our entries to take out. Those of a rival are not ours.
  if (!offer.plugins.length && (!before.length || rival)) return undefined;
  if (rival && !options.force) {
    const message = `The marketplace "${all.marketplace}" is already set to "${rival}".`;
    const fix = `Rename one of the two, or use --force to point it at ${all.url ?? 'this repository'}.`;
    throw new HookwrightError([error('marketplace-clash', message, fix, { file })]);
  }

  const next = rollout.write(opened.settings, offer);
  const text = isDeepStrictEqual(next, opened.settings) ? undefined : opened.textWith(next);
  const escapes = text === undefined ? [] : findEscape(dir, file);
  if (escapes.length) throw new HookwrightError(escapes);

  const plugins = [...new Set(rollout.enabledIn(next, offer))];
  const report: EnabledHost = {
    name: host.name,
    title: host.title,
    file: text !== undefined || plugins.length ? { path: file, state: stateOf(text, opened.exists) } : undefined,
    plugins,
    steps: offer.plugins.length && !options.off ? rollout.steps(next, offer) : [],
  };
  return { report, text };
}

function stateOf(text: string | undefined, existed: boolean): NonNullable<EnabledHost['file']>['state'] {
  if (text === undefined) return 'unchanged';
  // A file that still holds a comment stays.
  if (/^[\s{}]*$/.test(text)) return 'removed';
  return existed ? 'updated' : 'created';
}

async function findIgnored(dir: string, hosts: EnabledHost[]): Promise<Diagnostic[]> {
  const files = hosts.flatMap(({ file, plugins }) => (file && plugins.length ? file.path : []));
  const ignored = await git(dir, ['check-ignore', '--stdin', '-z'], files.join('\0'));
  return (ignored?.split('\0').filter(Boolean) ?? []).map((file) => {
    const fix = `Change the rule that \`git check-ignore -v ${file}\` shows, unless the file holds private settings.`;
    return warning('ignored-settings', 'Git ignores this file, so nobody else would get it.', fix, { file });
  });
}
