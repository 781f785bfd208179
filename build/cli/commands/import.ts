import { type ImportResult, importPlugins } from '../../import/index.ts';
import type { CommandResult, Options } from '../command.ts';
import { hostOption } from '../command.ts';
import { count, plain } from '../print.ts';

export async function run({ dir, host }: Options<{ host?: string }>, from: string): Promise<CommandResult> {
  const result = await importPlugins({ from: String(from), dir, hosts: hostOption(host) });
  return { data: result, diagnostics: result.diagnostics, text: () => summary(result) };
}

function summary({ plugins }: ImportResult): string {
  const lines = plugins.flatMap(({ name, registry, inPlace, hooks, leftOut }) => {
    const width = Math.max(...hooks.map(({ id }) => id.length));
    return [
      `Imported ${name} into ${registry}: ${count(hooks.filter(({ off }) => !off).length, 'hook')}, with its files ${inPlace ? 'where they are' : 'copied'}.`,
      ...hooks.map(({ id, kind, repairs, off }) =>
        `  ${id.padEnd(width)}  ${(off ? 'off' : kind).padEnd(7)}  ${off ?? repairs.join('; ')}`.trimEnd(),
      ),
      ...(leftOut.length
        ? [`  Left out, as nothing seems to use them (add to \`files\` what must ship): ${leftOut.join(', ')}`]
        : []),
    ];
  });
  const next = [
    'Next:',
    '  hookwright generate  # build the plugins',
    '  hookwright audit     # see what differs by host',
    '  hookwright verify    # see each hook fire inside the hosts on your PATH',
    '  hookwright init      # add the npm scripts and the pre-push hook',
  ];
  return plain([...lines, '', ...next].join('\n'));
}
