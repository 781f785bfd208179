import type { HostPage, Written } from '../../adapter/convert/conversion.ts';
import { MANUAL } from '../../adapter/convert/page-fields.ts';
import { markdownOf } from '../../adapter/convert/pages.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { degraded } from '../../adapter/differences.ts';

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: true, mcp: true },
  conversion: {
    skills: { keys: [MANUAL] },
    agents: { keys: ['readonly', 'is_background'], write: writeAgent },
    commands: {},
    servers: { lacksTransports: ['ws'], hasOwnNames: true },
    ownPaths: {
      'rules/': degraded('Cursor loads these as rules, which Claude Code does not'),
      'mcp.json': degraded('Cursor may start the servers that this lists, which Claude Code does not'),
    },
  },
};

/** Cursor has names of its own for models, and an agent with none runs on the session's. */
function writeAgent(page: HostPage): Written {
  const { model, ...fields } = page.fields;
  return { files: [markdownOf({ ...page, fields })] };
}
