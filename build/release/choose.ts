import { error, HookwrightError } from '../model/diagnostic.ts';
import type { Plugin, Project } from '../model/plugin.ts';

/** The plugins that `--plugin` names, or all of them. */
export function choosePlugins({ plugins }: Project, names?: string[]): Plugin[] {
  const known = plugins.map(({ meta }) => meta.name);
  const unknown = (names ?? []).filter((name) => !known.includes(name));
  if (unknown.length) {
    const fix = `Use one of: ${known.join(', ')}.`;
    throw new HookwrightError(unknown.map((name) => error('usage', `There is no plugin "${name}".`, fix)));
  }
  return plugins.filter(({ meta }) => names?.includes(meta.name) ?? true);
}
