import type { Hook } from 'hookwright';
import { currentProject } from '../src/project.ts';
import { presentRecall, recallSettings } from '../src/recall.ts';
import { openIndex } from '../src/search/cache.ts';
import { search } from '../src/search/search.ts';
import { listed, remember } from '../src/state.ts';
import { vaultPath } from '../src/vault.ts';

const recall: Hook<'UserPromptSubmit'> = async (input, ctx) => {
  const { maxNotes, maxChars } = recallSettings(ctx.config);
  if (maxNotes === 0 || maxChars === 0) return;
  const vault = vaultPath(ctx.config);
  const hits = await search(input.prompt, {
    vault,
    maxNotes,
    openIndex: () => openIndex(vault, ctx),
    findProject: () => currentProject(input.cwd, ctx),
  });
  if (hits.length === 0) return;

  const { context, given } = presentRecall(vault, hits, { maxChars, shown: listed(ctx.state, 'shown') });
  remember(ctx.state, { shown: given, recalled: hits.map((hit) => hit.path) });
  return { context };
};
export default recall;
