import { asciiJson, asObject } from '../../model/json.ts';
import { type Protocol, STOP_FEEDBACK } from '../../model/protocol.ts';
import { decode } from './decode.ts';

export const protocol: Protocol = {
  variables: { launchDir: 'GEMINI_PROJECT_DIR' },
  decode,

  encode(native, { context, message, deny, halt, input }, raw) {
    // For a tool that failed, the model is sent only the error's text, and a deny's reason replaces that.
    const { error } = asObject(raw?.tool_response);
    if (error && context) {
      const reason = `${asObject(error).message}\n\n${context}`;
      return asciiJson({ decision: 'deny', reason, systemMessage: message });
    }
    const text = asciiJson({
      ...(deny !== undefined && { decision: 'deny', reason: native === 'AfterAgent' ? STOP_FEEDBACK + deny : deny }),
      ...(halt !== undefined && { continue: false, stopReason: halt }),
      hookSpecificOutput: context || input ? { additionalContext: context, tool_input: input } : undefined,
      systemMessage: message,
    });
    return text === '{}' ? '' : text;
  },
};
