import { spawnSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { makeProject, pluginFiles, scratch } from '../support/project.ts';

function lint(hook, files = {}, registry = {}) {
  const project = makeProject(pluginFiles({ it: { event: 'SessionStart', ...hook } }, { files, ...registry }));
  const { status, diagnostics } = project.run('generate');
  expect(status).toBe(0);
  return diagnostics.map(({ code, file, line }) => `${code} ${file.replace('src-hooks/', '')}:${line}`);
}

test.each([
  ['a package', { 'a.mjs': "import fs from 'node:fs';\nimport {\n  x,\n} from 'left-pad';" }, 'a.mjs:2'],
  [
    'a package in an untracked node_modules',
    { 'a.cjs': "const x = require('x');", 'node_modules/x/package.json': '{}' },
    'a.cjs:1',
  ],
  [
    'a file that is not there, two steps on',
    { 'a.mjs': "import './b.mjs';", 'b.mjs': "\nexport * from './c.mjs';" },
    'b.mjs:2',
  ],
  ['a test helper', { 'a.cjs': "if (1) {\n  require('./tests/x');\n}", 'tests/x.js': '' }, 'a.cjs:2'],
  ['a file outside the plugin', { 'a.cjs': "require('../x.js');", '../x.js': '' }, 'a.cjs:1'],
  ['a Python package', { 'a.py': 'import os, requests' }, 'a.py:1'],
  ['a Python module that is left out', { 'a.py': '\nfrom test_util import x', 'test_util.py': '' }, 'a.py:2'],
  ['a shell library', { 'a.sh': 'DIR="$(cd "$(dirname "$0")" && pwd)"\nsource "$DIR/lib.sh"' }, 'a.sh:2'],
])('a script that imports %s is reported', (_, files, place) => {
  expect(lint({ script: Object.keys(files)[0] }, files)).toEqual([`unshipped-import ${place}`]);
});

test('so is a file that one host does not get', () => {
  const files = { 'a.cjs': "require('./b.cjs');", 'b.cjs': '' };
  expect(lint({ script: 'a.cjs' }, files, { exclude: { copilot: ['b.cjs'] } })).toEqual(['unshipped-import a.cjs:1']);
});

test('a home path and an unset root are reported, in a script and in a command', () => {
  expect(lint({ script: 'a.sh' }, { 'a.sh': 'cat /Users/kim/notes\ncat "$CLAUDE_PLUGIN_DIR/x"' })).toEqual([
    'home-path a.sh:1',
    'unset-variable a.sh:2',
  ]);
  expect(lint({ command: 'cat /home/kim/a ${PLUGIN_ROOT}/b' }).sort()).toEqual([
    'home-path registry.yaml:6',
    'unset-variable registry.yaml:6',
  ]);
});

/** What `shell` makes of a line, in an empty folder. */
function outputOf(shell, line) {
  const { status, stdout } = spawnSync(shell, ['-c', line], { cwd: scratch(), encoding: 'utf8' });
  return { status, stdout };
}
const hasShells = ['bash', 'dash'].every((shell) => spawnSync(shell, ['-c', 'true']).status === 0);

test.skipIf(!hasShells).each([
  ['if [[ a = a ]]; then echo yes; fi', true],
  ['[ a == a ] && echo yes', true],
  ['x=a/b; echo "${x//b/c}"', true],
  ['cat <<< text', true],
  ['echo loud &>/dev/null; wait', true],
  ['list=(a b); echo done', true],
  ["echo $'a\\tb'", true],
  ['echo : >lib; source ./lib && echo yes', true],
  ['echo "[[ a ]] <<< source it" \'${x//a/b} &>\' # [[ b ]]', false],
  ['echo "$(echo "a &> b")" $((1 == 1)) open-source tools', false],
  ["case ' ' in [[:space:]]) echo 'a$';; esac", false],
  ['cat <<END\nsource it\nEND\necho "${x:-1}"', false],
  ['bash -c \'[[ a = a ]] && echo "$BASH"\' | wc -l', false],
])('%j is said to need bash only if dash runs it differently', (command, needsBash) => {
  expect(isDeepStrictEqual(outputOf('dash', command), outputOf('bash', command))).toBe(!needsBash);
  expect(lint({ command })).toEqual(needsBash ? ['needs-bash registry.yaml:6'] : []);
});

test('a script is held to sh only if that runs it, and it does not start bash by itself', () => {
  const body = '\n[[ -f x ]]';
  expect(lint({ script: 'a.sh' }, { 'a.sh': `#!/bin/sh${body}` })).toEqual(['needs-bash a.sh:2']);
  expect(lint({ script: 'a.sh' }, { 'a.sh': `#!/bin/bash${body}` })).toEqual([]);
  expect(lint({ script: 'a.sh' }, { 'a.sh': `#!/bin/sh\n[ "$BASH_VERSION" ] || exec bash "$0"${body}` })).toEqual([]);
});

test("a script that looks for its own code in the project is reported, but not for the project's data", () => {
  const lintLine = (line, hook = {}) =>
    lint({ script: 'hooks/a.sh', ...hook }, { 'hooks/a.sh': line, 'hooks/b.py': '', 'hooks/rules.json': '{}' });
  const own = '$CLAUDE_PROJECT_DIR/src-hooks/hooks';
  expect(lintLine(`cd "${own}"`)).toEqual(['project-path hooks/a.sh:1']);
  expect(lintLine('python3 "${CLAUDE_PROJECT_DIR:-.}"/src-hooks/hooks/b.py')).toEqual(['project-path hooks/a.sh:1']);
  expect(lintLine(`cat "${own}/rules.json" "${own}/state/x" "$CLAUDE_PROJECT_DIR/hooks/b.py"`)).toEqual([]);
  expect(lintLine(`cd "${own}"`, { scope: 'project' })).toEqual([]);
});

test("fixed context is held to each host's cap", () => {
  expect(lint({ context: 'x'.repeat(10_000) })).toEqual([]);
  expect(lint({ context: 'x'.repeat(10_001) })).toEqual(['context-over-cap registry.yaml:6']);
  expect(lint({ context: 'x'.repeat(10_001) }, {}, { hosts: ['copilot'] })).toEqual([]);
});

test.each([
  {
    'a.py':
      '"""Usage:\nimport this_tool\n/Users/kim/x\n"""\nimport json\ntry:\n    import yaml\nexcept ImportError:\n    pass',
  },
  { 'a.py': '#!/usr/bin/env -S uv run --script\nimport requests' },
  { 'a.py': 'from core.rules import x\nimport extra', 'core/rules.py': 'from . import y', 'vendor/extra.py': '' },
  {
    'a.cjs': "// require('gone')\n/*\nrequire('gone')\n*/\ntry {\n  require('optional');\n} catch {}\nrequire('path');",
  },
  { 'a.cjs': 'const root = process.env.PLUGIN_ROOT || __dirname;' },
  {
    'a.sh':
      '# /home/kim/x\nPLUGIN_ROOT=$(pwd)\necho "$PLUGIN_ROOT ${A_PLUGIN_ROOT:-}" /home/user/x $X/home/kim/\n. "$HOME/.profile"',
  },
  { 'a.sh': 'true', 'unused.mjs': "import 'gone'; '/Users/kim/x'" },
])('there is no false alarm on %j', (files) => {
  expect(lint({ script: Object.keys(files)[0] }, files)).toEqual([]);
});

const inputFaults = (event, file, text) =>
  lint({ event, script: file }, { [file]: text }).filter((each) => each.startsWith('no-such-input'));

test.each([
  ['PreToolUse', 'a.sh', 'COMMAND="$CLAUDE_TOOL_INPUT"'],
  ['PreToolUse', 'a.sh', 'if [ -n "${CLAUDE_TOOL_INPUT:-}" ]; then exit 2; fi'],
  ['PreToolUse', 'a.sh', 'TOOL_INPUT="${TOOL_INPUT:-}"; grep -q rm <<<"$TOOL_INPUT"'],
  ['PostToolUse', 'a.sh', 'prettier --write $CLAUDE_FILE_PATHS'],
  ['PostToolUse', 'a.sh', 'fmt "$TOOL_INPUT_file_path"'],
  ['PreToolUse', 'a.sh', `INPUT=$(cat); X=$(echo "$INPUT" | jq -r '.tool.input.command // empty')`],
  ['PreToolUse', 'a.sh', `X=$(jq -r '.parameters.command')`],
  ['PreToolUse', 'a.sh', `IN=$(cat); X=$(jq -r .command <<< "$IN")`],
  ['UserPromptSubmit', 'a.py', 'data = json.load(sys.stdin); print(data.get("user_prompt", ""))'],
  ['PreToolUse', 'a.py', 'data = json.load(sys.stdin); print(data["tool"]["input"])'],
  ['PreToolUse', 'a.py', 'TOOL_INPUT = os.environ.get("TOOL_INPUT", "")'],
  ['PreToolUse', 'a.cjs', 'const file = process.env.CLAUDE_TOOL_INPUT_FILE_PATH || "";'],
  ['PostToolUse', 'a.cjs', 'const call = JSON.parse(fs.readFileSync(0, "utf8")); use(call?.tool_result);'],
])('input that no host gives is reported: %s %s %s', (event, file, text) => {
  expect(inputFaults(event, file, `\n${text}`)).toEqual([`no-such-input ${file}:2`]);
});

test.each([
  ['PreToolUse', 'a.sh', 'TOOL_INPUT=$(cat)\necho "$TOOL_INPUT"'],
  ['PreToolUse', 'a.sh', 'read -r TOOL_NAME TOOL_INPUT < <(parse)\necho "$TOOL_NAME $TOOL_INPUT"'],
  ['PreToolUse', 'a.sh', 'IN="${CLAUDE_TOOL_INPUT:-$(cat)}"'],
  ['PreToolUse', 'a.sh', 'X=$(jq -r .tool_input.command)\n[ -n "$X" ] || X=$CLAUDE_TOOL_INPUT'],
  ['PreToolUse', 'a.sh', `X=$(jq -r '.parameters.command // .tool_input.command')`],
  ['PreToolUse', 'a.sh', `jq -r '.parameters' config.json\ncurl x | jq -r '.tool.name'\necho "$FILE $COMMAND"`],
  ['PreToolUse', 'a.sh', '# Not $CLAUDE_TOOL_INPUT\necho "$CLAUDE_PROJECT_DIR $CLAUDE_TOOL_TELEMETRY"'],
  ['UserPromptSubmit', 'a.py', 'data = json.load(sys.stdin)\nprint(data.get("prompt") or data.get("user_prompt"))'],
  ['PreToolUse', 'a.cjs', 'const call = JSON.parse(fs.readFileSync(0));\nuse(schema.parameters, call.cwd);'],
])('there is no false alarm about input: %s %s %s', (event, file, text) => {
  expect(inputFaults(event, file, text)).toEqual([]);
});
