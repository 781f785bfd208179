interface Usage {
  /** Its first word names the file in commands/, whose `run` gets the options and then the arguments. */
  usage: string;
  about: string;
  /** An option that takes a value arrives as text, with repeats joined by commas. */
  options?: Record<string, string>;
}

const host = { '--host <host>': 'Only this host; repeat it for several' };
const hosts = { '--host <host>': 'Build for this host; repeat it for several' };
const plugin = { '--plugin <name>': 'Only this plugin; repeat it for several' };

export const COMMANDS: Usage[] = [
  {
    usage: 'generate',
    about: 'Build every plugin',
    options: {
      '--watch': 'Build again on each change',
      '--force': 'Overwrite or remove output that was edited by hand',
    },
  },
  {
    usage: 'check',
    about: 'Fail if the output is not what the source builds',
    options: {
      '--strict': 'Fail on warnings too',
      '--rev <rev>': 'Check this commit instead of the working tree',
      '--since <rev>': 'Also fail if a plugin changed since this commit and its version did not',
    },
  },
  {
    usage: 'audit',
    about: 'Show how each hook and component fares on each host',
    options: { '--markdown': 'Print Markdown', ...host },
  },
  {
    usage: 'init',
    about: 'Start from a working scaffold',
    options: { '--name <name>': "The plugin's name", ...hosts },
  },
  { usage: 'import <path>', about: 'Start from a Claude Code plugin, marketplace or settings file', options: hosts },
  {
    usage: 'run <hook>',
    about: 'Run one hook on a sample payload, or on stdin',
    options: { '--host <host>': 'Run it as this host would' },
  },
  {
    usage: 'test [...filters]',
    about: 'Replay the cases against the built plugins',
    options: { '--update': 'Record golden results', ...host, ...plugin },
  },
  {
    usage: 'verify [...filters]',
    about: 'Run the cases inside the real hosts',
    options: { '--install': 'Use the pinned hosts, installed into a cache', ...host, ...plugin },
  },
  { usage: 'doctor', about: 'Examine runtimes, installed copies, trust and recent hook failures', options: host },
  { usage: 'version <bump>', about: 'Set the version everywhere: patch, minor, major or X.Y.Z', options: plugin },
  { usage: 'pack', about: 'Write the release archives', options: plugin },
  {
    usage: 'pre-push [...remote]',
    about: "Check the commits that git is pushing; for git's pre-push hook",
    options: { '--install': 'Install that hook' },
  },
];
