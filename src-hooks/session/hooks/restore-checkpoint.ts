import type { Hook } from 'hookwright';

const restoreCheckpoint: Hook<'SessionStart'> = (_input, ctx) => {
  const context = ctx.state.get<string>('checkpoint');
  if (!context) return;
  // If the next save fails, no checkpoint is better than this old one.
  ctx.state.update('checkpoint', () => undefined);
  return { context };
};
export default restoreCheckpoint;
