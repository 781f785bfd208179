// With `branches: true`, each built plugin is committed to a branch of its own, and not to the output folder.
import { hostsNamed } from '../hosts/index.ts';
import { type Diagnostic, error } from '../model/diagnostic.ts';
import { type Plugin, RUNTIME_DIR } from '../model/plugin.ts';
import type { Registry } from './registry/registry.ts';

export interface Branches {
  /** Where users fetch them. Absent only if no marketplace has to name it. */
  url?: string;
}

// npm's short forms, which are common in manifests.
const SHORTHAND = /^(?:(github|gitlab):)?([\w-]+\/[\w.-]+?)(?:\.git)?$/;
const CLONE_URL = /^(?:(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)\S+$/;
const HOLDS_SECRET = /^(?:https?:\/\/[^/]*|\w+:\/\/[^/]*:[^/]*)@/;

export const branchOf = (host: string, plugin: string): string => `hookwright/${host}/${plugin}`;

/**
 * For a host that cannot install from the root of a branch, the branch holds the plugin a second time in this folder.
 * Git stores the two as one.
 */
export const BRANCH_SUBFOLDER = `${RUNTIME_DIR}/plugin`;

/** The inverse of `branchOf`. Undefined for any other branch. */
export function parseBranch(branch: string): { host: string; plugin: string } | undefined {
  const [, host, plugin] = /^hookwright\/([^/]+)\/([^/]+)$/.exec(branch) ?? [];
  return host && plugin ? { host, plugin } : undefined;
}

/** The URL comes from the registry and not from a remote, so that every clone builds the same marketplaces. */
export function readBranches(
  { fields, at }: Registry,
  plugins: Plugin[],
  diagnostics: Diagnostic[],
): Branches | undefined {
  if (!fields.branches) return undefined;
  const url = fields.repository && cloneUrl(fields.repository);
  const fix = 'Set `repository` to the URL that users clone, such as https://github.com/acme/tools.git.';
  if (url && HOLDS_SECRET.test(url)) {
    const message = 'The repository URL holds a user name or a password, which the marketplaces would publish.';
    diagnostics.push(error('bad-value', message, fix, at('repository')));
  } else if (url && !CLONE_URL.test(url)) {
    diagnostics.push(error('bad-value', `Git cannot clone "${url}".`, fix, at('repository')));
  } else if (!url && plugins.some(({ hosts }) => hostsNamed(hosts).some(({ emit }) => emit.marketplace))) {
    const message = "With `branches`, the marketplaces must name this repository's URL.";
    diagnostics.push(error('missing-key', message, fix, at('branches')));
  }
  return { url };
}

function cloneUrl(written: string): string {
  const [, site = 'github', repository] = SHORTHAND.exec(written) ?? [];
  return repository ? `https://${site}.com/${repository}.git` : written.replace(/^git\+/, '');
}

/** Whether two URLs name one repository, though one may be for SSH and the other for HTTPS. */
export function isSameRepository(one: string, other: string): boolean {
  const hostAndPath = (url: string) =>
    cloneUrl(url)
      .replace(/^(\w+:\/\/)?([^/]*@)?/, '')
      .replace(':', '/')
      .replace(/(\.git)?\/*$/, '')
      .toLowerCase();
  return hostAndPath(one) === hostAndPath(other);
}
