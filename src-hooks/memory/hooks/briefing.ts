import { numberSetting, reportingSettings } from 'lib/settings/settings.ts';
import { bullets, fit } from 'lib/text/text.ts';
import { latestEntries } from '../src/journal.ts';
import { reportMovedRemote } from '../src/moved-remote.ts';
import { MAX_MEGABYTES, presentNote, readBody } from '../src/note.ts';
import { currentProject, isVisibleIn } from '../src/project.ts';
import { recallSettings } from '../src/recall.ts';
import { openIndex } from '../src/search/cache.ts';
import { forget, listed } from '../src/state.ts';
import { createVault, vaultPath } from '../src/vault.ts';

export default reportingSettings('memory', async (input, ctx) => {
  const maxChars = numberSetting(ctx.config, 'startChars', 10_000);
  // Checked here, so that a mistake is reported once and not on every prompt.
  recallSettings(ctx.config);
  const vault = createVault(vaultPath(ctx.config));
  const project = await currentProject(input.cwd, ctx);
  const { notes } = openIndex(vault, ctx);
  const pinned = notes.flatMap((note) => (note?.pinned && isVisibleIn(project, note) ? note.path : [])).sort();
  // The context is new, so nothing that was recalled before is in it.
  forget(ctx.state, 'shown', listed(ctx.state, 'shown'));

  const howTo =
    `The user's memory vault is ${vault}. When asked to remember something, add a Markdown note there, named for ` +
    `its subject. In its front matter, \`project: ${project.id}\` keeps it to this project, and \`pinned: true\` ` +
    'loads it at every start.';
  const notesText = fit(
    pinned.map((path) => `Pinned note ${presentNote(vault, path, readBody(vault, path))}`),
    maxChars,
  );
  const context = fit([howTo, notesText, latestEntries(vault, project)].filter(Boolean), maxChars);
  const leftOut = notes.flatMap((note) => {
    if (note?.isCut)
      return `${note.path}: Only its first ${MAX_MEGABYTES} MB are searched. Split it into several notes.`;
    return note?.problem ? `${note.path}: ${note.problem}` : [];
  });
  const message = [
    leftOut.length > 0 && `memory: these notes are left out.\n${bullets(leftOut, 5)}`,
    reportMovedRemote(vault, project),
  ].filter(Boolean);
  return { context: context || undefined, message: message.join('\n') || undefined };
});
