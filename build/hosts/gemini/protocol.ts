import { asciiJson } from '../../model/json.ts';
import { type Protocol, STOP_FEEDBACK } from '../../model/protocol.ts';
import { decode } from './decode.ts';

export const protocol: Protocol = {
  variables: { launchDir: 'GEMINI_PROJECT_DIR' },
  decode,

  encode(native, { context, message, deny, halt, input }) {
    const text = asciiJson({
      ...(deny !== undefined && { decision: 'deny', reason: native === 'AfterAgent' ? STOP_FEEDBACK + deny : deny }),
      ...(halt !== undefined && { continue: false, stopReason: halt }),
      hookSpecificOutput: context || input ? { additionalContext: context, tool_input: input } : undefined,
      systemMessage: message,
    });
    return text === '{}' ? '' : text;
  },
};
