import type { SourceFormat } from '../adapter/source-format.ts';
import { format as claude } from './claude/source-format.ts';
import { format as codex } from './codex/source-format.ts';
import { format as copilot } from './copilot/source-format.ts';
import { format as gemini } from './gemini/source-format.ts';

/** What `import` reads. Of a plugin's manifests, the first in this order is the main one. */
export const SOURCE_FORMATS: SourceFormat[] = [claude, copilot, codex, gemini];

export const REFERENCE_FORMAT = claude;
