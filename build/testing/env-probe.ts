// Variables show only inside a shell command, so a case that expects some has the model run one that records its own.
import fs from 'node:fs';
import path from 'node:path';
import { jsonObject } from '../adapter/harness/replay/effects.ts';
import { shQuote } from '../util/quote.ts';
import { type CaseStep, step } from './cases/types.ts';
import type { Played } from './types.ts';

/** The steps, with that command after the first prompt of each start that expects `env`. `folder` is a scratch one. */
export function withEnvProbes(steps: CaseStep[], folder: string): CaseStep[] {
  let waiting = false;
  return steps.flatMap((each, index) => {
    if (each.kind === 'start') waiting = each.expect?.env !== undefined;
    if (each.kind !== 'prompt' || !waiting) return [each];
    waiting = false;
    const program = path.join(folder, `show-env-${index}`);
    const probe = `${program}.json`;
    const record = `exec ${shQuote(process.execPath)} -p 'JSON.stringify(process.env)' >${shQuote(probe)}`;
    fs.writeFileSync(program, `#!/bin/sh\n${record}\n`, { mode: 0o755 });
    return [each, { ...step('tool', 'Bash', { command: shQuote(program) }), probe }];
  });
}

/** Gives each of those starts the variables that its command saw. */
export function readEnvProbes(steps: CaseStep[], played: Played[]): void {
  let start: Played | undefined;
  for (const [index, { kind, probe }] of steps.entries()) {
    if (kind === 'start') start = played[index];
    if (!probe || !start) continue;
    start.variables = fs.existsSync(probe) ? jsonObject(fs.readFileSync(probe, 'utf8')) : undefined;
    if (!start.variables) start.hidden = { ...start.hidden, env: 'the shell command that shows it did not run' };
  }
}
