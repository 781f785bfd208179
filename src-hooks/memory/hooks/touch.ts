import type { Hook } from 'hookwright';
import { currentProject, projectPath } from '../src/project.ts';
import { remember } from '../src/state.ts';

const touch: Hook<'PostToolUse'> = async (input, ctx) => {
  if (input.tool_name !== 'Write' && input.tool_name !== 'Edit') return;
  const path = projectPath(ctx.projectDir, input.tool_input.file_path);
  if (!path) return;
  remember(ctx.state, ['touched'], [path]);
  // Settled now, as a temporary worktree can be gone by the session's end.
  await currentProject(ctx);
};
export default touch;
