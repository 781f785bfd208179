import type { Cell, Finding, Level } from './types.ts';

const BEST_FIRST: Level[] = ['native', 'emulated', 'degraded', 'unsupported', 'skipped'];

/** The worst finding sets the level. */
export function cellOf(findings: Finding[]): Cell {
  const texts = (isNote: boolean) => [
    ...new Set(findings.filter(({ level }) => (level === 'native') === isNote).map(({ why }) => why)),
  ];
  const worst = Math.max(0, ...findings.map(({ level }) => BEST_FIRST.indexOf(level)));
  return { level: BEST_FIRST[worst] as Level, reasons: texts(false), notes: texts(true) };
}

export const note = (why: string): Finding => ({ level: 'native', why });
