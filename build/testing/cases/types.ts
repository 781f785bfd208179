import type { Position } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Copy } from '../../model/plugin.ts';
import type { Fields } from '../../source/registry/fields.ts';
import type { caseShape, expectShape } from './schema.ts';

export const STEP_KINDS = ['start', 'prompt', 'tool', 'stop', 'end', 'event'] as const;
/** Tools that need no permission. */
export const NEVER_ASKED = ['Read', 'Glob', 'Grep', 'Agent'];
export type Expect = Fields<typeof expectShape>;

export interface CaseStep {
  kind: (typeof STEP_KINDS)[number];
  /** The source, prompt, tool, last words or event. */
  value: string;
  input: JsonObject;
  output?: string;
  fails?: boolean;
  /** Set on a sample that is of no use unless its tool succeeds. */
  mustRun?: true;
  /** Set on a tool call that goes on with a turn whose stop was refused. */
  sameTurn?: true;
  /** Set on the shell call that shows a start's variables: the file that it writes them to. */
  probe?: string;
  expect?: Expect;
  /** Both are absent from a step that the session only implies. */
  number?: number;
  at?: Position;
}

export interface Case extends Omit<Fields<typeof caseShape>, 'steps'> {
  name: string;
  /** As written: `wholeSession` adds what they imply. */
  steps: CaseStep[];
  /** Absent from a case that we derived. */
  at?: Position;
  /** Default: the plugin, and the project's wiring if some hook has no other. */
  copies?: Copy[];
  /** Every stop ends its turn, even a refused one. For golden results that were recorded that way. */
  stopsEndTurns?: boolean;
  /** Leaves nothing on PATH. */
  bare?: boolean;
}

export const step = (kind: CaseStep['kind'], value = '', input: JsonObject = {}): CaseStep => ({ kind, value, input });
