import { parseArgs } from 'node:util';
import { cac } from 'cac';
import { version } from '../../package.json';
import { type Diagnostic, error, HookwrightError } from '../model/diagnostic.ts';
import { prettyJson } from '../model/json.ts';
import type { CommandResult } from './command.ts';
import { formatDiagnostics } from './print.ts';
import type { Report } from './reporters.ts';
import { COMMANDS } from './usage.ts';

/** What people try first, where the command that they want has a name that is nothing like it. */
const OTHER_NAMES = new Map([
  ['build', 'Run `hookwright generate` to build the plugins.'],
  ['install', 'Each host installs its own plugins. `hookwright doctor` prints the commands.'],
  ['release', 'Run `hookwright version patch`, commit and push. `hookwright pack` writes the archives.'],
]);

const PIPE_A_PAYLOAD = `Pipe the call in as JSON: echo '{"tool_input":{"command":"ls"}}' | hookwright run HOOK`;

/** Runs one command and returns its exit code: 0 fine, 1 a check or test failed, 2 bad usage or source, or a refusal. */
export async function main(argv: string[]): Promise<number> {
  const cli = cac('hookwright').version(version);
  // cac lists every command a second time, and leaves out what the chosen one does.
  cli.help(([, ...sections]) => [
    { body: cli.matchedCommand?.description ?? `hookwright ${version}. Run a command with --help for its options.` },
    ...sections.filter(({ title }) => !title?.startsWith('For more info')),
  ]);
  cli.option('-C, --dir <dir>', 'Run in this folder').option('--json', 'Print the result as JSON');
  for (const { usage, load, about, options = {} } of COMMANDS) {
    const command = cli.command(usage, about);
    for (const [flag, description] of Object.entries(options)) command.option(flag, description);
    command.action(async (...args: unknown[]) => {
      const { run } = await load();
      const given = { ...(args.pop() as object), ...writtenValues(argv, Object.keys(options)) };
      // cac gives each command the options and arguments that its usage declares.
      return run(...([{ dir: '.', json: false, ...given }, ...args] as never[]));
    });
  }

  const json = argv.includes('--json');
  let report: Awaited<ReturnType<typeof chooseReporter>> | undefined;
  try {
    const { options, args } = cli.parse(argv[2] === 'help' ? argv.toSpliced(2, 1).concat('--help') : argv, {
      run: false,
    });
    if (options.help || options.version) return 0;
    if (!cli.matchedCommand) {
      if (args[0]) throw await unknownCommand(args[0]);
      cli.outputHelp();
      return 2;
    }
    if (options.reporter !== undefined) report = await chooseReporter(argv, cli.matchedCommand.name, json);
    const { data, text, findings, diagnostics = [], ok = true }: CommandResult = await cli.runMatchedCommand();
    if (diagnostics.length && !json) process.stderr.write(formatDiagnostics(diagnostics));
    if (report) process.stdout.write(report({ findings: findings?.(), diagnostics, text: text() }));
    else process.stdout.write(json ? prettyJson({ ok, ...data }) : `${text()}\n`);
    return ok ? 0 : 1;
  } catch (cause) {
    const diagnostics = diagnose(cause, cli.matchedCommandName);
    if (json) process.stdout.write(prettyJson({ ok: false, diagnostics }));
    else process.stderr.write(formatDiagnostics(diagnostics));
    if (report) process.stdout.write(report({ diagnostics }));
    return 2;
  }
}

async function chooseReporter(argv: string[], command: string, json: boolean) {
  const { reporterNamed } = await import('./reporters.ts');
  const { dir = '.', reporter: name = '' } = writtenValues(argv, ['--reporter <name>']);
  const reporter = reporterNamed(name, json);
  return (result: Omit<Report, 'command' | 'dir'>) => reporter({ command, dir, ...result });
}

/** cac turns a value that looks like a number into one, which would spoil a folder `007` or a commit `12e4567`. */
function writtenValues(argv: string[], flags: string[]): Record<string, string> {
  const names = flags.flatMap((flag) => /^--([a-z]+) </.exec(flag)?.[1] ?? []);
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string', multiple: true } as const]));
  const dir = { type: 'string', short: 'C', multiple: true } as const;
  const { values } = parseArgs({ args: argv.slice(2), options: { ...options, dir }, strict: false });
  return Object.fromEntries(
    [...names, 'dir'].flatMap((name) => (Array.isArray(values[name]) ? [[name, values[name].join(',')]] : [])),
  );
}

async function unknownCommand(name: string): Promise<HookwrightError> {
  const { suggest } = await import('../util/suggest.ts');
  const known = COMMANDS.map(({ usage }) => usage.replace(/ .*/, ''));
  return new HookwrightError([
    error('usage', `There is no command "${name}".`, OTHER_NAMES.get(name) ?? suggest(name, known)),
  ]);
}

function diagnose(cause: unknown, command = ''): Diagnostic[] {
  if (cause instanceof HookwrightError) return cause.diagnostics;
  const { name, message, syscall, stack } = cause as NodeJS.ErrnoException;
  if (name === 'CACError') {
    const sentence = message.replace(/^./, (first) => first.toUpperCase());
    const isPayload = command === 'run' && message.startsWith('Unused args');
    return [error('usage', `${sentence}.`, isPayload ? PIPE_A_PAYLOAD : `See \`hookwright ${command} --help\`.`)];
  }
  if (syscall) return [error('system', `${message}.`, 'Correct that and run the command again; nothing is lost.')];
  return [error('internal', stack ?? String(cause), 'This is a fault in hookwright; please report it.')];
}
