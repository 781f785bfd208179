import { askGit, git } from 'lib/process/git.ts';
import type { Outcome } from 'lib/process/run.ts';
import { count } from 'lib/text/text.ts';

// Stores the commits and moves no ref. A moved tracking ref would defeat the user's next `push --force-with-lease`.
const FETCH_OBJECTS = [
  'fetch',
  '--refmap=',
  '--no-write-fetch-head',
  '--no-tags',
  '--no-prune',
  '--no-recurse-submodules',
  '--no-auto-gc',
];

/** How the checkout stands to its remote's default branch. Nothing without a repository, a commit or a remote. */
export async function describeFreshness(dir: string, limitMs: number): Promise<string | undefined> {
  const [remote, head] = await Promise.all([chooseRemote(dir), askGit(dir, 'rev-parse', '--verify', 'HEAD')]);
  if (!remote || !head) return;
  const unknown = (reason: string) => `Could not tell whether this checkout is behind ${remote}: ${reason}.`;
  const deadline = Date.now() + limitMs;
  const contact = (command: string[], ref: string) =>
    git(dir, [...command, '--upload-pack=git-upload-pack', '--', remote, ref], deadline - Date.now());

  // The local <remote>/HEAD is set once, at the clone, so only the remote knows today's default branch.
  const listing = await contact(['ls-remote', '--symref'], 'HEAD');
  if (listing.status !== 'ok') return unknown(explain(listing));
  const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing.stdout)?.[1];
  const tip = /^([0-9a-f]+)\tHEAD$/m.exec(listing.stdout)?.[1];
  if (!branch || !tip) return unknown('it has no default branch');

  const target = `${remote}/${branch}`;
  const countBehind = () => askGit(dir, 'rev-list', '--count', `${head}..${tip}`, '--');
  let behind = await countBehind();
  if (!behind) {
    const fetched = await contact(FETCH_OBJECTS, `refs/heads/${branch}`);
    if (fetched.status !== 'ok') {
      return `Could not tell how far this checkout is behind ${target}: it has new commits, but the fetch did not finish.`;
    }
    behind = await countBehind();
  }
  if (!behind) return unknown('its commits could not be counted');

  if (behind === '0') return `This checkout is current with ${target}.`;
  const [shallow, tracked] = await Promise.all([
    askGit(dir, 'rev-parse', '--is-shallow-repository'),
    askGit(dir, 'rev-parse', '--verify', `refs/remotes/${target}`),
  ]);
  if (shallow === 'true' && !(await askGit(dir, 'merge-base', head, tip))) return unknown('the clone is too shallow');
  // In a shallow clone, commits from beyond the cut can count as new.
  const distance = `${shallow === 'true' ? 'up to ' : ''}${count(Number(behind), 'commit')}`;
  const advice = tracked === tip ? '' : ` Fetch before you compare or merge: the local ${target} does not show this.`;
  return `This checkout is ${distance} behind ${target}.${advice}`;
}

async function chooseRemote(dir: string): Promise<string | undefined> {
  const [names, branch] = await Promise.all([askGit(dir, 'remote'), askGit(dir, 'branch', '--show-current')]);
  if (!names) return;
  const remotes = names.split('\n');
  const tracked = branch && remotes.length > 1 ? await askGit(dir, 'config', `branch.${branch}.remote`) : undefined;
  return [tracked, 'origin'].find((name) => name && remotes.includes(name)) ?? remotes[0];
}

/** Git's own message stays out: it can hold a URL with credentials, or text of the server's choosing. */
function explain({ status }: Outcome): string {
  return status === 'timeout' ? 'it did not answer in time' : 'it is unreachable or wants a login';
}
