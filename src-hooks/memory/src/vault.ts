import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { SettingError, textSetting } from 'lib/settings/settings.ts';

/** Raise this only for a layout that an older release would damage. Every release reads all earlier ones. */
const FORMAT = 1;

export const JOURNAL = 'agent-journal';
/** The plugin's own records. Obsidian does not show a folder that starts with a dot. */
export const RECORDS = '.memory';
/** Records of this machine alone, which git ignores. */
export const LOCAL = `${RECORDS}/local`;

export function vaultPath(config: Record<string, unknown>): string {
  const setting = textSetting(config, 'vault');
  const dataHome = process.env.XDG_DATA_HOME ?? '';
  const fallback = join(isAbsolute(dataHome) ? dataHome : join(homedir(), '.local/share'), 'memory/vault');
  const vault = setting.replace(/^~(?=$|[\\/])/, homedir) || fallback;
  // A relative path would land in whichever repository is open.
  if (!isAbsolute(vault)) throw new SettingError('vault', setting, 'an absolute path, or one that starts with ~/');

  const marker = join(vault, RECORDS, 'format');
  if (existsSync(marker) && Number(readFileSync(marker, 'utf8')) > FORMAT) {
    throw new SettingError('vault', vault, `a vault of format ${FORMAT}. A newer release wrote it: update the plugin`);
  }
  return resolve(vault);
}

export function createVault(vault: string): string {
  try {
    mkdirSync(join(vault, LOCAL), { recursive: true, mode: 0o700 });
    for (const [name, text] of Object.entries({ '.gitignore': '/local/\n', format: `${FORMAT}\n` })) {
      if (!existsSync(join(vault, RECORDS, name))) writeRecord(vault, `${RECORDS}/${name}`, text);
    }
  } catch (error) {
    throw new SettingError('vault', vault, `a folder that you can write to (${(error as Error).message})`);
  }
  return vault;
}

export function writeRecord(vault: string, path: string, text: string): void {
  writeWhole(join(vault, path), text, join(vault, LOCAL));
}

/** Writes through a draft, so that no reader, and no sync, sees half a file. */
export function writeWhole(file: string, data: string | Buffer, drafts = dirname(file)): void {
  const draft = join(drafts, `draft-${process.pid}-${Math.random().toString(36).slice(2)}`);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, data, { mode: 0o600 });
  renameSync(draft, file);
}
