import type { Hook } from 'hookwright';
import { forget, listed } from '../src/state.ts';
import { findUsed, recordUse } from '../src/usage.ts';
import { createVault, vaultPath } from '../src/vault.ts';

const reflect: Hook<'SessionEnd'> = async (input, ctx) => {
  const recalled = listed(ctx.state, 'recalled');
  if (!recalled.length) return;
  const vault = createVault(vaultPath(ctx.config));
  for (const path of await findUsed(vault, recalled, input.transcript_path)) recordUse(vault, path, input.session_id);
  forget(ctx.state, 'recalled', recalled);
};
export default reflect;
