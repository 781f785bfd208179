import path from 'node:path';
import fs from 'fs-extra';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { packageRoot } from '../../build/util/package-root.ts';
import { hookCall } from './calls.ts';
import { guardPlugin, hookwright, makeProject, REFUSED_COMMAND, run, times, writeFiles } from './fixtures.ts';
import { largePlugin } from './large-plugin.ts';
import type { Row, Suite } from './measure.ts';

export const commands: Suite = {
  name: 'commands',
  rounds: 15,
  rows: (scratch) => [
    ownPrePush(path.join(scratch, 'clone')),
    ...imported(scratch),
    cases(path.join(scratch, 'cases')),
    ...recall(scratch),
  ],
};

/** The installed git hook, on a clone of this repository's last commit. */
function ownPrePush(dir: string): Row {
  run(['git', 'clone', '--quiet', packageRoot, dir], packageRoot);
  fs.symlinkSync(path.join(packageRoot, 'node_modules'), path.join(dir, 'node_modules'));
  run(['npm', 'run', 'install-hook'], dir);
  return prePush('pre-push hook of this repository', dir, 10);
}

function prePush(name: string, dir: string, ratio: number): Row {
  // In a clone that is a moment old, git trusts no file's date. A repository that is being pushed is past that.
  run(['git', 'update-index', '--really-refresh'], dir);
  const commit = run(['git', 'rev-parse', 'HEAD'], dir).trim();
  return {
    name,
    command: [path.join(dir, '.git/hooks/pre-push')],
    cwd: dir,
    input: `refs/heads/main ${commit} refs/heads/main ${'0'.repeat(40)}\n`,
    isRight: isUpToDate,
    target: { ratio },
  };
}

const isUpToDate: Row['isRight'] = ({ status, stdout }) => status === 0 && stdout.includes('up to date');

/** A large plugin after `import`, with its output built and committed. */
function imported(scratch: string): Row[] {
  const files = largePlugin();
  return [2, 5].flatMap((count) => {
    const dir = writeFiles(path.join(scratch, `imported-${count}`), files);
    const commit = () => {
      run(['git', 'add', '.'], dir);
      // No collection may start in the background while the rows are timed.
      const settings = ['user.name=Bench', 'user.email=bench@example.com', 'gc.auto=0'].flatMap((each) => ['-c', each]);
      run(['git', ...settings, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Change'], dir);
    };
    run(['git', 'init'], dir);
    commit();
    run(hookwright('import', '.', ...HOST_NAMES.slice(0, count).flatMap((host) => ['--host', host])), dir);
    run(hookwright('generate', '--force'), dir);
    commit();
    run(hookwright('pre-push', '--install'), dir);
    const size = `a 46 MB plugin on ${count} hosts`;
    return [
      {
        name: `\`check\`, ${size}`,
        command: hookwright('check'),
        cwd: dir,
        isRight: isUpToDate,
        target: { ratio: 30 },
      },
      prePush(`pre-push hook, ${size}`, dir, 30),
    ];
  });
}

function cases(dir: string): Row {
  const step = (index: number) => ({
    tool: 'Bash',
    input: { command: index % 2 ? REFUSED_COMMAND : `git push origin b${index}` },
    expect: { denied: index % 2 === 1 },
  });
  makeProject(dir, {
    ...guardPlugin(1),
    'cases.yaml': { cases: Object.fromEntries(times(50, (index) => [`case ${index}`, { steps: [step(index)] }])) },
  });
  run(hookwright('generate'), dir);
  return {
    name: '`test`, 50 cases on two hosts',
    command: hookwright('test'),
    cwd: dir,
    isRight: ({ status, stdout }) => status === 0 && /\b10\d passed/.test(stdout),
    target: { ratio: 150 },
  };
}

/** Notes of about 1 kB, in made-up words whose frequencies fall off as in real text. */
function recall(scratch: string): Row[] {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const syllables = 'ka lo mi ne ru sa ti vo ze bu da fe go hi ju pa'.split(' ');
  const wordAt = (rank: number) =>
    [...(rank + 256).toString(16)].map((digit) => syllables[Number.parseInt(digit, 16)]).join('');
  const words = (count: number) => times(count, () => wordAt(Math.floor(30_000 ** random()))).join(' ');
  const vault = writeFiles(path.join(scratch, 'vault'), {
    ...Object.fromEntries(times(4999, (index) => [`${index % 50}/${index}.md`, `# ${words(3)}\n\n${words(140)}\n`])),
    'Kafka consumer lag.md': `# Kafka consumer lag\n\nRaise the partition count before adding consumers.\n${words(140)}\n`,
  });
  writeFiles(scratch, { '.config/memory/config.json': { vault } });
  const root = path.join(packageRoot, 'dist/claude/memory');
  const prompt = (text: string) => hookCall('claude', root, 'UserPromptSubmit', scratch, { prompt: text });
  const target = { ratio: 4 };
  return [
    {
      name: '`memory`, 5,000 notes: a prompt that recalls one',
      ...prompt('why is the kafka consumer lag growing'),
      // A note is shown once in a session.
      prepare: () => fs.removeSync(path.join(scratch, 'data/claude/state')),
      isRight: ({ stdout }) => stdout.includes('Raise the partition count'),
      target,
    },
    {
      name: '`memory`, 5,000 notes: a prompt that recalls none',
      ...prompt('rename this variable'),
      isRight: ({ status, stdout }) => status === 0 && stdout === '',
      target,
    },
  ];
}
