import { prettyJson } from '../../model/json.ts';
import { type RunResult, runHook } from '../../testing/run-hook.ts';
import type { CommandResult, Options } from '../command.ts';
import { hostOption } from '../command.ts';
import { pipedPayload } from '../piped.ts';
import { colors, plain } from '../print.ts';

export async function run({ dir, host }: Options<{ host?: string }>, hook: string): Promise<CommandResult> {
  const payload = await pipedPayload();
  const result = await runHook({ dir, hook: String(hook), hosts: hostOption(host), payload });
  return { data: result, diagnostics: result.diagnostics, ok: result.ok, text: () => report(result, !payload) };
}

function report({ plugin, hook, host, runs, exchanges, logs, failures }: RunResult, sample: boolean): string {
  const section = (title: string, body: string) =>
    `${colors.bold(title)}\n${plain(body.trimEnd()).replace(/^/gm, '  ')}`;
  const total = (list: { ms?: number }[]) => Math.round(list.reduce((sum, { ms = 0 }) => sum + ms, 0));
  const inHook = runs.some(({ ms }) => ms !== undefined) ? `, ${total(runs)} ms of it in the hook` : '';
  return [
    `${plugin}/${hook} on ${host}, with ${sample ? 'a sample' : 'the piped'} payload`,
    ...runs.flatMap(({ input, result }) => [
      section('Input', prettyJson(input)),
      section('Result', prettyJson(result)),
    ]),
    ...(logs.length ? [section('Log', logs.join('\n'))] : []),
    ...(runs.length || failures.length
      ? []
      : ['The hook did not run: its `matcher`, `if` or `contains` rules this payload out.']),
    ...exchanges.map(({ stdout, stderr, exitCode }) =>
      section(`Reply to ${host}${exitCode === 0 ? '' : ` (exit code ${exitCode})`}`, stdout + stderr || '(nothing)'),
    ),
    ...failures.map((text) => colors.red(plain(text))),
    ...(exchanges.length ? [`Took ${total(exchanges)} ms${inHook}.`] : []),
  ].join('\n\n');
}
