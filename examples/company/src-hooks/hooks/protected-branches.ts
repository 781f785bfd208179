import type { Hook } from 'hookwright';
import { type Command, commands } from 'hookwright/guard';
import type { Options } from '../options.d.ts';

// Git's own options that take a value, as in `git -C app push`.
const TAKES_VALUE = /^(-C|-c|--git-dir|--work-tree)$/;

/** Refuses a push that names a protected branch, however the line is written. */
const protectedBranches: Hook<'PreToolUse', Options> = (input, ctx) => {
  const branch = commands(input)
    .flatMap(pushedBranches)
    .find((name) => ctx.config.protectedBranches.includes(name));
  return branch ? { deny: `${branch} is protected. Push another branch, and open a pull request.` } : undefined;
};
export default protectedBranches;

/** `main` for each of `main`, `+main`, `HEAD:main` and `HEAD:refs/heads/main`. */
function pushedBranches({ program, args }: Command): string[] {
  const words = args.filter((arg, index) => !arg.startsWith('-') && !TAKES_VALUE.test(args[index - 1] ?? ''));
  const [subcommand, _remote, ...refspecs] = words;
  if (program !== 'git' || subcommand !== 'push') return [];
  return refspecs.map((refspec) => refspec.replace(/^\+?(.*:)?(refs\/heads\/)?/, ''));
}
