import { numberSetting, reportingSettings, SettingError, textSetting } from 'lib/settings/settings.ts';
import { loadNotes } from '../src/notes.ts';

export default reportingSettings('session', (_input, { config, projectDir }) => {
  const files = [config.notes].flat();
  if (!files.every((file) => typeof file === 'string')) {
    throw new SettingError('notes', config.notes, 'a list of paths inside the project');
  }
  const folder = textSetting(config, 'notesFolder');
  const context = loadNotes(projectDir, { files, folder, maxChars: numberSetting(config, 'notesChars', 10_000) });
  if (context) return { context };
});
