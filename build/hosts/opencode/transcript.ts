import type { SessionRecord, TranscriptFormat } from '../../transcript/format.ts';

/** The file is our own extension's (extension/session-file.ts). Each line is one record already, and has an id. */
export const format: TranscriptFormat = { recordsOf: (line) => (line.id ? [line as SessionRecord] : []) };
