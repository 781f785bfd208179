import type { Assessment, Finding, Host } from '../adapter/types.ts';
import type { Diagnostic } from '../model/diagnostic.ts';
import type { EventName } from '../model/events.ts';
import type { Action } from '../model/plugin.ts';

export type Level = Finding['level'];

const BEST_FIRST: Level[] = ['native', 'emulated', 'unverified', 'degraded', 'unsupported', 'skipped'];

/** How one hook or component fares on one host. */
export interface Cell {
  level: Level;
  reasons: string[];
  /** Facts that do not lower its level, but are worth knowing. */
  notes: string[];
}

export interface HookCell extends Cell {
  /** Each result key of the event that does not arrive as on Claude. */
  results: Record<string, Finding>;
}

export interface HookAudit {
  id: string;
  event: EventName;
  matcher?: string;
  if?: string[];
  kind: Action['kind'];
  /** It starts a process for every tool call. */
  everyToolCall: boolean;
  hosts: Record<string, HookCell>;
}

export interface ComponentAudit {
  kind: Assessment['kind'];
  name: string;
  hosts: Record<string, Cell>;
}

export interface PluginAudit {
  name: string;
  hosts: string[];
  hooks: HookAudit[];
  components: ComponentAudit[];
}

export interface Audit {
  plugins: PluginAudit[];
  diagnostics: Diagnostic[];
}

/** What holds for every hook and component on a host that has never been run. */
export const hostFindings = ({ unverified }: Host): Finding[] =>
  unverified ? [{ level: 'unverified', why: unverified }] : [];

/** The worst finding sets the level. */
export function cellOf(findings: Finding[]): Cell {
  const texts = (isNote: boolean) => [
    ...new Set(findings.filter(({ level }) => (level === 'native') === isNote).map(({ why }) => why)),
  ];
  const worst = Math.max(0, ...findings.map(({ level }) => BEST_FIRST.indexOf(level)));
  return { level: BEST_FIRST[worst] as Level, reasons: texts(false), notes: texts(true) };
}
