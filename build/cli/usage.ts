import type { CommandResult } from './command.ts';

interface Usage {
  usage: string;
  /** A command's code loads only when it runs. Its `run` gets the options, and then the arguments. */
  load(): Promise<{ run(...args: never[]): Promise<CommandResult> | CommandResult }>;
  about: string;
  /** An option that takes a value arrives as text, with repeats joined by commas. */
  options?: Record<string, string>;
}

const host = { '--host <host>': 'Only this host; repeat it for several' };
const hosts = { '--host <host>': 'Build for this host; repeat it for several' };
const plugin = { '--plugin <name>': 'Only this plugin; repeat it for several' };
const reporter = { '--reporter <name>': 'Print the result as junit (XML) or github (annotations)' };
const jobs = { '--jobs <count>': 'The most cases to run at a time' };

export const COMMANDS: Usage[] = [
  {
    usage: 'generate',
    load: () => import('./commands/generate.ts'),
    about: 'Build every plugin',
    options: {
      '--watch': 'Build again on each change',
      '--force': 'Overwrite or remove output that was edited by hand',
    },
  },
  {
    usage: 'check',
    load: () => import('./commands/check.ts'),
    about: 'Fail if the output is not what the source builds',
    options: {
      '--strict': 'Fail on warnings too',
      '--rev <rev>': 'Check this commit instead of the working tree',
      '--since <rev>': 'Also fail if a plugin changed since this commit and its version did not',
      ...reporter,
    },
  },
  {
    usage: 'audit',
    load: () => import('./commands/audit.ts'),
    about: 'Show how each hook and component fares on each host',
    options: { '--markdown': 'Print Markdown', ...host },
  },
  {
    usage: 'init',
    load: () => import('./commands/init.ts'),
    about: 'Start from a working scaffold',
    options: { '--name <name>': "The plugin's name", ...hosts },
  },
  {
    usage: 'import <path>',
    load: () => import('./commands/import.ts'),
    about: 'Start from an existing plugin, marketplace or settings file',
    options: hosts,
  },
  {
    usage: 'run <hook>',
    load: () => import('./commands/run.ts'),
    about: 'Run one hook on a sample payload, or on stdin',
    options: { '--host <host>': 'Run it as this host would' },
  },
  {
    usage: 'test [...filters]',
    load: () => import('./commands/test.ts'),
    about: 'Replay the cases against the built plugins',
    options: { '--update': 'Record golden results', ...host, ...plugin, ...reporter, ...jobs },
  },
  {
    usage: 'verify [...filters]',
    load: () => import('./commands/verify.ts'),
    about: 'Run the cases inside the real hosts',
    options: { '--install': 'Use the pinned hosts, installed into a cache', ...host, ...plugin, ...reporter, ...jobs },
  },
  {
    usage: 'enable',
    load: () => import('./commands/enable.ts'),
    about: 'Turn plugins on for everyone who opens this repository',
    options: {
      '--source <url>': "Take the plugins from this git repository instead of this one's own",
      '--off': 'Take their entries out again',
      '--force': 'Replace a marketplace of the same name that is somewhere else',
      ...host,
      ...plugin,
    },
  },
  {
    usage: 'doctor',
    load: () => import('./commands/doctor.ts'),
    about: 'Examine runtimes, installed copies, trust and recent hook failures',
    options: host,
  },
  {
    usage: 'log',
    load: () => import('./commands/log.ts'),
    about: 'Show what the installed plugins refused, asked, rewrote or failed at',
    options: { '--follow': 'Go on showing new lines', ...host, ...plugin },
  },
  {
    usage: 'version <bump>',
    load: () => import('./commands/version.ts'),
    about: 'Set the version everywhere: patch, minor, major or X.Y.Z',
    options: plugin,
  },
  {
    usage: 'pack',
    load: () => import('./commands/pack.ts'),
    about: 'Write the release archives',
    options: { '--branches': 'Commit each built plugin to a local branch of its own', ...plugin },
  },
  {
    usage: 'pre-push [...remote]',
    load: () => import('./commands/pre-push.ts'),
    about: "Check the commits that git is pushing; for git's pre-push hook",
    options: { '--install': 'Install that hook' },
  },
];
