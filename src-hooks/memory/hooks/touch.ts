import type { Hook } from 'hookwright';
import { currentProject, projectPaths } from '../src/project.ts';
import { remember } from '../src/state.ts';

const touch: Hook<'PostToolUse'> = async (input, ctx) => {
  if (input.tool_name !== 'Write' && input.tool_name !== 'Edit') return;
  // The journal needs the project too, and a temporary worktree can be gone by the time that it asks.
  const project = await currentProject(input.cwd, ctx);
  const touched = projectPaths([input.tool_input.file_path], project, input.cwd, ctx.projectDir);
  if (touched.length > 0) remember(ctx.state, { touched });
};
export default touch;
