import { mcpExtensionFiles } from '../../adapter/bridge/extension-file.ts';
import { MANUAL } from '../../adapter/convert/page-fields.ts';
import { serversFor } from '../../adapter/convert/servers.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { degraded, emulated } from '../../adapter/differences.ts';

/** pi asks before no tool runs, so `allowed-tools` has nothing left to approve. */
const PAGE_KEYS = [MANUAL, 'allowed-tools'];
const FILLED_IN = ['${CLAUDE_PLUGIN_DATA}', '${CLAUDE_PROJECT_DIR}'];

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: degraded('offered as a skill, which the main agent follows, since pi has no subagents'),
    commands: emulated('loaded as prompt templates, or as skills where they need more'),
    mcp: true,
  },
  conversion: {
    skills: { keys: PAGE_KEYS, maxDescription: 1024 },
    agents: 'skills',
    commands: {
      keys: PAGE_KEYS,
      placeholders: { $ARGUMENTS: '$ARGUMENTS' },
      // pi counts a command's arguments from 1, and Claude from 0.
      unfit: /\$[\d@]|\$\{@|\$ARGUMENTS\[/,
    },
    servers: {
      keys: ['oauth', 'timeout', 'exposure', 'toolExposure'],
      lacksTransports: ['sse', 'ws'],
      // Our extension fills these in under Claude's names.
      placeholders: Object.fromEntries(FILLED_IN.map((placeholder) => [placeholder, placeholder])),
      noFile: true,
      hasOwnNames: true,
      // Claude counts milliseconds, and pi seconds.
      write: ({ timeout, ...rest }) => ({
        settings: typeof timeout === 'number' ? { ...rest, timeout: Math.ceil(timeout / 1000) } : rest,
      }),
    },
    moreFiles: (target) => mcpExtensionFiles(target.host, target.plugin, serversFor(target)),
  },
};
