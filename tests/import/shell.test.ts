import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actionFor } from '../../build/import/hooks/action.ts';
import { commandLine } from '../../build/runtime/script/launch.ts';
import { interpretersFor } from '../../build/source/registry/interpreter.ts';
import { makeProject } from '../support/project.ts';
import { runs } from '../support/sampling.ts';
import { executable, ROOT } from './support.ts';

const SHOW = `#!/bin/sh\nprintf '<%s>' "$0" "$@"\n`;
const pick = (...choices) => fc.constantFrom(...choices);
const plain = pick('a', '-x', '--k=v', 'é', '/', '.', '1', ROOT, '$CLAUDE_PROJECT_DIR', '${CLAUDE_PLUGIN_DATA:-z}');
const odd = pick(
  ...' \t\n\\\'"$#~*?[]{},;|!=%\ue000',
  '$HOME',
  '$NOPE',
  '$?',
  '`echo b`',
  '$(echo c)',
  '\\ ',
  "$'d'",
  '{e,f}',
);
const text = fc.array(fc.oneof(plain, plain, odd), { maxLength: 3 }).map((pieces) => pieces.join(''));
const word = fc
  .array(fc.tuple(pick('', '', '"', "'"), text), { minLength: 1, maxLength: 2 })
  .map((parts) => parts.map(([quote, inner]) => quote + inner + quote).join(''));
const head = fc.tuple(
  pick('', '', 'sh ', 'bash -e ', '/bin/sh ', 'env sh ', 'sh -c ', 'X=1 ', 'exec ', '. ', 'cat '),
  pick(
    `${ROOT}/show.sh`,
    `"${ROOT}/show.sh"`,
    '"$CLAUDE_PLUGIN_ROOT"/show.sh',
    '${A_PLUGIN_ROOT:-$CLAUDE_PLUGIN_ROOT}/show.sh',
  ),
);
const line = fc
  .tuple(head, fc.array(word, { maxLength: 3 }))
  .map(([start, words]) => [start.join(''), ...words].join(' '));

function setUp() {
  const { dir, ...project } = makeProject({ 'show.sh': SHOW });
  executable(project, 'show.sh');
  const variables = {
    CLAUDE_PLUGIN_ROOT: dir,
    CLAUDE_PLUGIN_DATA: `${dir}/data`,
    CLAUDE_PROJECT_DIR: `${dir}/project`,
  };
  const run = ([program, ...args]) => {
    const { stdout, status } = spawnSync(program, args, {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: dir, ...variables },
      encoding: 'utf8',
    });
    return { stdout, status };
  };
  const imported = (handler) => {
    const {
      script,
      args = [],
      interpreter,
      command,
      context,
    } = actionFor(handler, 'SessionStart', { root: dir, inProject: false }, () => {});
    const interpreters = interpretersFor('show.sh', Buffer.from(SHOW), interpreter);
    const action = script ? { kind: 'script', file: script, args, interpreters } : { kind: 'command', posix: command };
    return { script, command, context, words: () => commandLine(action, variables) };
  };
  return { run, imported, variables };
}

test('an imported command stays as it is, or runs the same program with the same arguments', () => {
  const { run, imported } = setUp();
  let scripts = 0;
  fc.assert(
    fc.property(line, (command) => {
      const result = imported({ command });
      // No two shells have the same `$$`.
      if (result.command === command || (result.command && command.includes('$$'))) return;
      if (result.script) scripts++;
      expect(run(result.words())).toEqual(run(['/bin/sh', '-c', command]));
    }),
    { seed: 3, numRuns: Number(process.env.RUNS ?? runs(600)) },
  );
  expect(scripts).toBeGreaterThan(runs(100));
});

test('the form with `args` and no shell keeps its arguments', () => {
  const { run, imported, variables } = setUp();
  const filled = (arg) => arg.replace(/\$\{(CLAUDE_\w+)\}/g, (_, name) => variables[name]);
  fc.assert(
    fc.property(
      pick(['sh', `${ROOT}/show.sh`], ['printf', '<%s>']),
      fc.array(text, { maxLength: 3 }),
      ([command, first], rest) => {
        fc.pre(!rest.join().includes('\ue000'));
        const args = [first, ...rest];
        expect(run(imported({ command, args }).words())).toEqual(run([command, ...args.map(filled)]));
      },
    ),
    { seed: 3, numRuns: Number(process.env.RUNS ?? runs(200)) },
  );
});

test('an echo becomes context only if every shell prints that text', () => {
  const { run, imported } = setUp();
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), (words) => {
      const command = `echo ${words.join(' ')}`;
      const { context } = imported({ command });
      for (const shell of context ? ['/bin/sh', 'bash'] : [])
        expect(run([shell, '-c', command]).stdout.trim()).toBe(context);
    }),
    { seed: 3, numRuns: Number(process.env.RUNS ?? runs(400)) },
  );
});
