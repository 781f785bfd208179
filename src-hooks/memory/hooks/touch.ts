import type { Hook } from 'hookwright';
import { currentWorktree } from 'lib/project/worktree.ts';
import { currentProject, projectPath } from '../src/project.ts';
import { remember } from '../src/state.ts';

const touch: Hook<'PostToolUse'> = async (input, ctx) => {
  if (input.tool_name !== 'Write' && input.tool_name !== 'Edit') return;
  // The journal needs the project too, and a temporary worktree can be gone by the time that it asks.
  const { ownFolder } = await currentProject(input.cwd, ctx);
  const roots = ownFolder ? [ownFolder] : [currentWorktree(input.cwd, ctx.projectDir), ctx.projectDir];
  const path = roots.map((root) => projectPath(root, input.tool_input.file_path)).find(Boolean);
  if (path) remember(ctx.state, { touched: [path] });
};
export default touch;
