// What another repository has published. Only git's objects are read: nothing is checked out, and none of its code runs.
import { execFile } from 'node:child_process';
import { posix as path } from 'node:path';
import { promisify } from 'node:util';
import { asList } from '../adapter/installs/records.ts';
import type { Offer, OfferedPlugin } from '../adapter/rollout/types.ts';
import type { Host } from '../adapter/types.ts';
import { inScratch } from '../doctor/programs.ts';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { HOOK_LIST_PATH } from '../model/hook-list.ts';
import { asObject, asText } from '../model/json.ts';
import { parseJsonObject } from '../output/json-edit.ts';
import { parseBranch } from '../source/branches.ts';
import { LOCK_FILE } from '../source/former-outs.ts';
import { git } from '../util/git.ts';

/** The forms that every host can fetch. */
const GIT_URL = /^((https?|ssh):\/\/[^\s/]+\/|\w[\w.-]*@[\w.-]+:)[^\s@#?]+$/;
/** A user's name is normal for ssh. Over HTTP it is often a token. */
const WITH_LOGIN = /^(https?:\/\/[^/]*|ssh:\/\/[^/]*:[^/]*)@/;
/** Names from there end up in settings and in commands. */
const PLAIN_NAME = /^[a-z0-9][\w.-]*$/i;

export async function remoteOffers(url: string, hosts: Host[]): Promise<Map<Host, Offer>> {
  checkUrl(url);
  return inScratch(async (clone) => {
    await askRemote(url, ['clone', '--bare', '--depth=1', '--quiet', '--', url, clone]);
    const heads = await askRemote(url, ['ls-remote', '--heads', '--', url]);
    const branches = Array.from(heads.matchAll(/\trefs\/heads\/(.+)/g), ([, name = '']) => name);
    const inClone = (...args: string[]) => git(clone, ['--git-dir=.', ...args]);
    const files = (await inClone('ls-tree', '-r', '-z', '--name-only', 'HEAD'))?.split('\0') ?? [];

    const offers = new Map<Host, Offer>();
    for (const host of hosts) {
      const committed = committedPlugins(host, files);
      const built = committed.length ? committed : branchPlugins(host, branches);
      const file = host.emit.marketplace?.path;
      const listing = file && parseJsonObject((await inClone('show', `HEAD:${file}`)) ?? '', `${url}: ${file}`);
      const marketplace = asText(asObject(listing).name) ?? '';
      const listed = asList(asObject(listing).plugins).map((entry) => asObject(entry).name);
      const isListed = (name: string) => !listing || (PLAIN_NAME.test(marketplace) && listed.includes(name));
      const plugins = built.filter(({ name }) => PLAIN_NAME.test(name) && isListed(name));
      offers.set(host, { marketplace, url, plugins, pluginIn: () => undefined });
    }
    return offers;
  });
}

/** The URL goes into files that are committed, and must work on every teammate's machine. */
export function checkUrl(url: string): void {
  if (WITH_LOGIN.test(url)) {
    const message = "The repository's URL holds a login, which would be committed.";
    throw new HookwrightError([error('usage', message, "Leave it out, and let git's credential helper supply it.")]);
  }
  if (!GIT_URL.test(url)) {
    const fix = 'Use a form such as https://git.example.com/team/hooks.git or git@git.example.com:team/hooks.git.';
    throw new HookwrightError([error('usage', `"${url}" is not a git URL that the hosts can fetch.`, fix)]);
  }
}

async function askRemote(url: string, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)('git', args, { maxBuffer: 1 << 28 })).stdout;
  } catch (cause) {
    const { stderr, message } = cause as Error & { stderr?: string };
    const reason = stderr?.trim().split('\n')[0] || message;
    const fix = 'Check the URL, and that `git clone` of it works for you.';
    throw new HookwrightError([error('git-failed', `Git cannot fetch ${url}: ${reason}`, fix)]);
  }
}

/** A repository may hold further projects, such as samples. Its own output is the one nearest to the root. */
function committedPlugins(host: Host, files: string[]): OfferedPlugin[] {
  const depthOf = (file: string) => file.split('/').length;
  const [lock] = files.filter((file) => path.basename(file) === LOCK_FILE).sort((a, b) => depthOf(a) - depthOf(b));
  if (!lock) return [];
  const dirs = files.flatMap((file) => (file.endsWith(`/${HOOK_LIST_PATH}`) ? path.dirname(path.dirname(file)) : []));
  return dirs
    .filter((dir) => path.dirname(dir) === path.join(path.dirname(lock), host.name))
    .map((dir) => ({ name: path.basename(dir), dir, files: new Map() }));
}

const branchPlugins = (host: Host, branches: string[]): OfferedPlugin[] =>
  branches.flatMap((branch) => {
    const parsed = parseBranch(branch);
    return parsed?.host === host.name ? { name: parsed.plugin, dir: '', branch, files: new Map() } : [];
  });
