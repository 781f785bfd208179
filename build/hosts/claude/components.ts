import { withAllServers } from '../../adapter/components.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: true, mcp: true },
  convertComponents: (files, plugin) =>
    Object.keys(plugin.mcp).length ? withAllServers(files, plugin, 'claude') : files,
};
