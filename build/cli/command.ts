import { HOST_NAMES } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError, type Position } from '../model/diagnostic.ts';
import { suggest } from '../util/suggest.ts';

/** The parsed options of a command. `dir` is `-C`. */
export type Options<Own = object> = Own & { dir: string; json: boolean };

/** What a command hands back: `data` for `--json`, and `text` for people. */
export interface CommandResult {
  data: object;
  text(): string;
  diagnostics?: Diagnostic[];
  /** For `--reporter`: what was judged, apart from the diagnostics. */
  findings?(): Finding[];
  /** False gives exit code 1. */
  ok?: boolean;
}

/** One thing that a command judged, such as a case on a host. */
export interface Finding {
  group: string;
  name: string;
  status: 'passed' | 'warned' | 'skipped' | 'failed';
  file?: string;
  /** Why it did not simply pass. */
  notes: (Partial<Position> & { text: string })[];
  ms?: number;
}

/** The hosts that `--host` names, in the fixed order. Undefined if it was not given. */
export function hostOption(written?: string): string[] | undefined {
  const names = written?.split(',');
  const unknown = names?.find((name) => !HOST_NAMES.includes(name));
  if (unknown === undefined) return names && HOST_NAMES.filter((name) => names.includes(name));
  throw new HookwrightError([error('usage', `There is no host "${unknown}".`, suggest(unknown, HOST_NAMES))]);
}
