import type { Hook } from 'hookwright';
import { describeHead } from 'lib/process/git.ts';
import { currentWorktree } from 'lib/project/worktree.ts';
import { appendEntry } from '../src/journal.ts';
import { currentProject, projectPaths } from '../src/project.ts';
import { takeShellWrites } from '../src/shell-writes.ts';
import { forget, listed } from '../src/state.ts';
import { createVault, vaultPath } from '../src/vault.ts';

const journal: Hook<'SessionEnd'> = async (input, ctx) => {
  const vault = createVault(vaultPath(ctx.config));
  const project = await currentProject(input.cwd, ctx);
  const branch = project.ownFolder ? undefined : await describeHead(currentWorktree(input.cwd, ctx.projectDir));
  const byShell = projectPaths(takeShellWrites(input.cwd, ctx), project, input.cwd, ctx.projectDir);
  const files = [...new Set([...listed(ctx.state, 'touched'), ...byShell])];
  appendEntry(vault, project, { branch: branch ?? project.firstBranch, host: ctx.host, files });
  // A resumed session keeps its state, and must not report these again.
  forget(ctx.state, 'touched', files);
};
export default journal;
