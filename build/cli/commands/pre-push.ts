import { text as readAll } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { error, HookwrightError } from '../../model/diagnostic.ts';
import { sortedUnique } from '../../project/build.ts';
import { checkPush, type PushedCommit } from '../../release/pre-push.ts';
import { locateProject } from '../../source/registry/locate.ts';
import { restoreNodeVariables } from '../../util/node-variables.ts';
import type { CommandResult, Options } from '../command.ts';
import { count, formatCommitProblems, formatDiagnostics, plain } from '../print.ts';

export async function run({ dir, install }: Options<{ install?: boolean }>): Promise<CommandResult> {
  if (install) {
    const result = await (await import('../../release/install-hook.ts')).installPrePush(locateProject(dir).dir);
    return { data: result, ok: !['manual', 'no-repository'].includes(result.state), text: () => plain(result.message) };
  }
  if (isatty(0)) {
    const fix = 'Install the hook with `hookwright pre-push --install`, or run `hookwright check --rev HEAD`.';
    throw new HookwrightError([error('usage', 'This command reads the pushed refs from git.', fix)]);
  }
  restoreNodeVariables();
  const commits = await checkPush(dir, await readAll(process.stdin));
  const failed = commits.filter(({ problems, errors }) => problems.length || errors.length);
  const text = () =>
    failed.length
      ? `${failed.map(report).join('\n\n')}\n\nhookwright refused the push. \`git push --no-verify\` skips this check.`
      : `hookwright: ${commits.length ? `the output is up to date in ${count(commits.length, 'commit')}` : 'nothing to check'}.`;
  return {
    data: { commits },
    diagnostics: sortedUnique(commits.flatMap(({ warnings }) => warnings)),
    ok: !failed.length,
    text,
  };
}

function report({ commit, refs, folder, problems, errors }: PushedCommit): string {
  const name = plain(`${commit.slice(0, 10)} (${refs.map((ref) => ref.replace(/^refs\/\w+\//, '')).join(', ')})`);
  const fault = errors[0]?.code === 'same-version' ? 'needs a new version' : 'does not build';
  return errors.length
    ? `Commit ${name} ${fault}:\n${formatDiagnostics(errors).trimEnd()}`
    : `Commit ${name} has output that is not what its source builds:\n${formatCommitProblems(problems, folder)}`;
}
