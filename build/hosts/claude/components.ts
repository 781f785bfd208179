import type { ComponentFacts } from '../../adapter/define/definition.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: true, mcp: true },
};
