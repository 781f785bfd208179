import { labelOf } from '../../hosts/index.ts';
import { type GenerateResult, generate } from '../../project/generate.ts';
import type { CommandResult, Options } from '../command.ts';
import { count, formatDiagnostics } from '../print.ts';

type Flags = Options<{ force?: boolean; watch?: boolean }>;

export async function run({ dir, force, watch, json }: Flags): Promise<CommandResult> {
  if (watch) return keepBuilding({ dir, force, json });
  const result = await generate({ dir, force });
  return { data: result, diagnostics: result.diagnostics, text: () => summary(result) };
}

export function summary({ plugins, written, removed }: GenerateResult): string {
  const hosts = [...new Set(plugins.flatMap((plugin) => plugin.hosts))].map(labelOf).join(', ');
  const what = plugins.length > 4 ? count(plugins.length, 'plugin') : plugins.map((plugin) => plugin.name).join(', ');
  const changes =
    written.length + removed.length
      ? `${count(written.length, 'file')} written, ${removed.length} removed`
      : 'already up to date';
  return plugins.length ? `Built ${what} for ${hosts}: ${changes}.` : `There are no plugins: ${changes}.`;
}

/** Prints each build as it ends, so there is no outcome left to print. */
async function keepBuilding({ dir, force, json }: Flags): Promise<never> {
  const { watch } = await import('../../project/watch.ts');
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());
  // Whoever read the output is gone.
  process.stdout.on('error', () => stop.abort());
  let hint = 'Watching for changes. Press Ctrl-C to stop.\n';
  await watch({
    dir,
    force,
    signal: stop.signal,
    onBuild(attempt) {
      if (json) return void process.stdout.write(`${JSON.stringify(attempt)}\n`);
      process.stderr.write(formatDiagnostics(attempt.diagnostics));
      process.stdout.write(`${attempt.ok ? summary(attempt) : 'The build failed; the last output stays.'}\n${hint}`);
      hint = '';
    },
  });
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(0);
}
