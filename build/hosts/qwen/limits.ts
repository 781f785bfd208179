import { degraded, note } from '../../adapter/differences.ts';
import {
  AROUND_TOOL,
  altersContext,
  inTranscript,
  keepsOriginal,
  mcpToolsNamed,
  missesLongMcpNames,
  ONE_REPLACEMENT,
} from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  keepsOriginal('the file that holds a very long output'),
  ONE_REPLACEMENT,
  altersContext('about 60,000'),
  missesLongMcpNames(63, (server, tool) => `mcp__${server}__${tool}`),
  {
    events: AROUND_TOOL,
    concerns: (hook) => mcpToolsNamed(hook).length > 0,
    finding: note('misses an MCP tool whose real name has a character such as a dot, as the host adds a hash to it'),
  },
  inTranscript(note('the transcript lacks the reason for a refused stop')),
  {
    events: ['PreToolUse'],
    result: 'ask',
    finding: degraded("another extension's `allow` can overrule its `ask`"),
  },
  { events: ['UserPromptSubmit'], result: 'deny', finding: note('`qwen -p` does not print its reason') },
  {
    concerns: ({ timeoutMs, background }) => timeoutMs > 999_000 && !background,
    finding: note('is ended after 999s, whatever its timeout'),
  },
];
