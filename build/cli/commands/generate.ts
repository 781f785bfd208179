import { type GenerateResult, generate } from '../../project/generate.ts';
import type { Options, Outcome } from '../command.ts';
import { count } from '../print.ts';

export async function run({ dir, force }: Options<{ force?: boolean }>): Promise<Outcome> {
  const result = await generate({ dir, force });
  return { data: result, diagnostics: result.diagnostics, text: () => summary(result) };
}

export function summary({ plugins, written, removed }: GenerateResult): string {
  const hosts = [...new Set(plugins.flatMap((plugin) => plugin.hosts))].join(', ');
  const what = plugins.length > 4 ? count(plugins.length, 'plugin') : plugins.map((plugin) => plugin.name).join(', ');
  const changes =
    written.length + removed.length
      ? `${count(written.length, 'file')} written, ${removed.length} removed`
      : 'already up to date';
  return plugins.length ? `Built ${what} for ${hosts}: ${changes}.` : `There are no plugins: ${changes}.`;
}
