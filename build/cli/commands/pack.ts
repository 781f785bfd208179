import { type PackedPlugin, type PackResult, pack } from '../../release/pack.ts';
import type { CommandResult, Options } from '../command.ts';
import { colors, plain } from '../print.ts';

export async function run({
  dir,
  plugin,
  branches,
}: Options<{ plugin?: string; branches?: boolean }>): Promise<CommandResult> {
  const result = await pack({ dir, plugins: plugin?.split(','), branches });
  const text = () => [...result.plugins.map(report), outcome(result)].join('\n\n');
  return { data: result, diagnostics: result.diagnostics, text };
}

function outcome({ checksums, branches, push }: PackResult): string {
  if (!branches) return `Checksums: ${checksums}`;
  const lines = branches.map(({ name, committed }) => `${name}: ${committed ? 'committed' : 'unchanged'}`);
  const next = push ? `Nothing was pushed. To publish, run:\n  ${push}` : 'The remote has these already.';
  return plain([...lines, '', next].join('\n'));
}

function report({ name, version, since, isUpdate, hooks, files, notes }: PackedPlugin): string {
  const changes = Object.entries(hooks).flatMap(([how, ids]) => (ids.length ? `Hooks ${how}: ${ids.join(', ')}` : []));
  const when = !since ? 'the first release' : isUpdate ? `since ${since}` : `unchanged since ${since}`;
  const lines = [...changes, ...(isUpdate && !changes.length ? ['No hook changed.'] : []), ...notes, ...files];
  return [`${colors.bold(`${name} ${version}`)}, ${plain(when)}`, ...lines.map((line) => `  ${plain(line)}`)].join(
    '\n',
  );
}
