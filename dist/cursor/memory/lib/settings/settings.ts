import type { Hook } from 'hookwright';

type Config = Record<string, unknown>;

export class SettingError extends Error {
  constructor(key: string, value: unknown, expected: string) {
    super(`"${key}" is ${JSON.stringify(value)}, but it must be ${expected}.`);
  }
}

export function numberSetting(config: Config, key: string, max: number): number {
  const value = config[key];
  if (typeof value === 'number' && value >= 0 && value <= max) return value;
  throw new SettingError(key, value, `a number from 0 to ${max}`);
}

export function textSetting(config: Config, key: string): string {
  const value = config[key];
  if (typeof value === 'string') return value;
  throw new SettingError(key, value, 'a string');
}

/** Tells the user about a bad setting, which would otherwise show only in the log. */
export function reportingSettings(plugin: string, hook: Hook<'SessionStart'>): Hook<'SessionStart'> {
  return async (input, ctx) => {
    try {
      return await hook(input, ctx);
    } catch (error) {
      if (!(error instanceof SettingError)) throw error;
      const file = `${process.env.XDG_CONFIG_HOME || '~/.config'}/${plugin}/config.json`;
      return { message: `${plugin}: ${error.message} Correct it in ${file}.` };
    }
  };
}
