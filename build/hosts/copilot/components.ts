import { mcpServersOf, plainComponents, referenceFields, withMcpServers } from '../../adapter/components.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { emulated } from '../../adapter/differences.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: emulated('offered to the model as skills'), mcp: true },
  convertComponents(files, plugin) {
    const pages = plainComponents(files, plugin, 'copilot');
    // Beside .mcp.json, Copilot would ignore servers in the manifest.
    return referenceFields(plugin).mcpServers ? withMcpServers(pages, mcpServersOf(plugin, 'copilot')) : pages;
  },
};
