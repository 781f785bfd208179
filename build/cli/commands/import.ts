import { HOST_NAMES } from '../../hosts/index.ts';
import { type ImportResult, importPlugins } from '../../import/index.ts';
import type { CommandResult, Options } from '../command.ts';
import { hostOption } from '../command.ts';
import { count, plain } from '../print.ts';

export async function run({ dir, host }: Options<{ host?: string }>, from: string): Promise<CommandResult> {
  const result = await importPlugins({ from: String(from), dir, hosts: hostOption(host) });
  return { data: result, diagnostics: result.diagnostics, text: () => summary(result) };
}

function summary({ plugins, hosts, needsForce }: ImportResult): string {
  const lines = plugins.flatMap(({ name, registry, inPlace, hooks, leftOut, superseded }) => {
    const width = Math.max(...hooks.map(({ id }) => id.length));
    return [
      `Imported ${name} into ${registry}: ${count(hooks.filter(({ off }) => !off).length, 'hook')}, with its files ${inPlace ? 'where they are' : 'copied'}.`,
      ...hooks.map(({ id, kind, repairs, off }) =>
        `  ${id.padEnd(width)}  ${(off ? 'off' : kind).padEnd(7)}  ${off ?? repairs.join('; ')}`.trimEnd(),
      ),
      ...(leftOut.length
        ? [`  Left out, as nothing seems to use them (add to \`files\` what must ship): ${leftOut.join(', ')}`]
        : []),
      ...(superseded.length
        ? [
            `  The build does not read or update these. Delete them once nobody installs from there: ${superseded.join(', ')}`,
          ]
        : []),
    ];
  });
  const steps = [
    needsForce
      ? ['generate --force', 'build the plugins, and point your marketplace at them']
      : ['generate', 'build the plugins'],
    ['audit', 'see what differs by host'],
    ['verify --install', 'see each hook fire inside the real hosts'],
    ['init', 'add the npm scripts and the pre-push hook'],
  ];
  const next = steps.map(([command = '', purpose]) => `  npx --no hookwright ${command.padEnd(16)}  # ${purpose}`);
  const others = HOST_NAMES.filter((name) => !hosts.includes(name));
  const more = others.length ? ` You can add these to \`hosts\` in the registry: ${others.join(', ')}.` : '';
  return plain([...lines, '', `It builds for ${hosts.join(', ')}.${more}`, '', 'Next:', ...next].join('\n'));
}
