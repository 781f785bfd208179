import type { PersonalStep } from '../../adapter/rollout/types.ts';
import { commandLine } from '../../doctor/remedy.ts';
import { type EnabledHost, type EnableResult, enable } from '../../enable/enable.ts';
import { type CommandResult, hostOption, type Options } from '../command.ts';
import { colors, plain } from '../print.ts';

type Flags = Options<{ source?: string; host?: string; plugin?: string; off?: boolean; force?: boolean }>;

export async function run({ dir, source, host, plugin, off, force }: Flags): Promise<CommandResult> {
  const result = await enable({ dir, source, hosts: hostOption(host), plugins: plugin?.split(','), off, force });
  return { data: result, diagnostics: result.diagnostics, text: () => report(result) };
}

function report({ hosts }: EnableResult): string {
  const changed = hosts.some(({ file }) => file && file.state !== 'unchanged');
  const withSteps = hosts.filter(({ steps }) => steps.length);
  return [
    ...hosts.map(hostLine),
    ...(hosts.length ? [''] : []),
    changed ? 'Commit these changes.' : 'No file was changed.',
    ...(withSteps.length ? ['', 'Left for each person, on the host that they use:'] : []),
    ...withSteps.flatMap(({ title, steps }) => ['', colors.bold(title), ...steps.flatMap(stepLines)]),
  ].join('\n');
}

function hostLine({ title, file, plugins }: EnabledHost): string {
  if (!file) return `${colors.yellow('by hand'.padEnd(9))} ${title} has no setting that can turn these plugins on.`;
  const state = (file.state === 'unchanged' ? colors.dim : colors.green)(file.state.padEnd(9));
  return `${state} ${file.path}${plugins.length ? `: ${plain(plugins.join(', '))} on for ${title}` : ''}`;
}

const stepLines = ({ text, commands = [] }: PersonalStep, index: number) => [
  `  ${index + 1}. ${plain(text)}`,
  ...commands.map((command) => `       ${plain(commandLine(command))}`),
];
