import { setVersion } from '../../release/version.ts';
import type { Options, Outcome } from '../command.ts';
import { summary } from './generate.ts';

export async function run({ dir, plugin }: Options<{ plugin?: string }>, bump: string): Promise<Outcome> {
  const result = await setVersion({ dir, bump: String(bump), plugins: plugin?.split(',') });
  const lines = result.versions.map(
    ({ name, from, to }) => `${name} ${from === to ? `stays at ${to}` : `${from} → ${to}`}`,
  );
  return { data: result, diagnostics: result.diagnostics, text: () => [...lines, summary(result)].join('\n') };
}
