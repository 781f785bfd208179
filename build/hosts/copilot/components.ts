import { plainComponents, withAllServers } from '../../adapter/components.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { emulated } from '../../adapter/differences.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: emulated('offered to the model as skills'), mcp: true },
  // Beside .mcp.json, Copilot would ignore servers in the manifest.
  convertComponents: (files, plugin) => withAllServers(plainComponents(files, plugin, 'copilot'), plugin, 'copilot'),
};
