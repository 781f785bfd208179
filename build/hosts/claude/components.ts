import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { checkManifest, completeManifest } from './manifest.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: true, mcp: true },
  conversion: { servers: { hasOwnNames: true }, manifest: completeManifest, checkManifest },
};
