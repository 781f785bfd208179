import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { emulated } from '../../adapter/differences.ts';
import { skillPages } from '../../adapter/skill-pages.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, commands: emulated('loaded as prompt templates, or as skills where they need more') },
  // pi counts a command's arguments from 1, and Claude from 0.
  convertComponents: (files, plugin) => skillPages(files, plugin, 'pi', (body) => /\$[\d@]|\$ARGUMENTS\[/.test(body)),
};
