import { shippedDecoding } from '../adapter/define/decoding.ts';
import type { Host, HostFile } from '../adapter/types.ts';
import { type HookDef, RUNTIME_DIR } from '../model/plugin.ts';
import { TRANSCRIPT_FILE } from '../model/transcript.ts';
import { memoize } from '../util/memoize.ts';
import type { Bundle } from './bundle/compile.ts';
import { beforeRuntime } from './templates.ts';

/** The reader of this host's transcripts, with the host's names for its tools in front. */
export function transcriptFile(host: Host): HostFile {
  const beforeTool = host.spec.events.PreToolUse?.carriers.map(({ native }) => native) ?? [];
  const decoding = shippedDecoding(host.decoding, beforeTool);
  const content = beforeRuntime('transcript.cjs', { decoding }, `${host.name}.transcript`);
  return { path: `${RUNTIME_DIR}/${TRANSCRIPT_FILE}`, content };
}

/** Whether the dispatcher reads the transcript on this hook's behalf. A direct host's own file is Claude's. */
export const dispatcherReadsTranscript = ({ action, event }: HookDef, { spec }: Host): boolean =>
  ('transcript' in action && !spec.direct) ||
  ('lastAnswer' in action && spec.events[event]?.answerInTranscript === true);

/** Whether a bundle may call `ctx.transcript()`. `transcript_path` counts only where the file is kept on demand. */
export const namesTranscript = (bundle: Bundle, { spec }: Host): boolean =>
  transcriptWordsIn(bundle).some((word) => spec.transcriptOnDemand || word === 'transcript');

// Hosts share a bundle, which may be megabytes long.
const transcriptWordsIn = memoize(
  ({ code }: Bundle): string[] => code.match(/\btranscript(?:_path)?\b/g) ?? [],
  new WeakMap(),
);
