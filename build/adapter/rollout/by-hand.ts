import type { Command } from '../installs/types.ts';
import type { OfferedPlugin, PersonalStep } from './types.ts';

/** For a host that fetches only a repository's root, given plugins that are committed in folders of another repository. */
export function installFromClone(
  host: string,
  url: string,
  plugins: OfferedPlugin[],
  install: (dir: string) => Command,
  where = 'a folder of your own',
): PersonalStep {
  const clone = `${plugins[0]?.name}-source`;
  return {
    text: `${host} cannot fetch a folder of a repository; \`branches: true\` in that repository would spare this step. In ${where}, install from a clone, and keep it:`,
    commands: [['git', 'clone', url, clone], ...plugins.map(({ dir }) => install(`./${clone}/${dir}`))],
  };
}
