import { expect, test } from 'vitest';
import { reachIn } from '../../build/source/lint/reach.ts';
import { mayReadInputKey } from '../../build/source/lint/reads-input.ts';
import { buildPlugin } from '../support/project.ts';

const LIBRARY = {
  'lib/read.sh': 'jq -r .transcript_path',
  'lib/read.js': 'export const read = (input) => input.transcriptPath;',
  'lib/read.py': 'def read(data): return data["transcript_path"]',
  'lib/filter.jq': '.transcript_path',
  'bin/tool': '\0ELF',
  'README.md': 'It does not use transcript_path.',
};

/** `name` is the script's, or `line` for a command. */
function mayRead(name, text, args = []) {
  const all = Object.entries({ ...LIBRARY, [name]: text });
  const files = all.map(([path, content]) => ({
    path,
    content: Buffer.from(content),
    executable: path === 'bin/tool',
  }));
  const reach = reachIn((wanted) => files.find(({ path }) => path === wanted)?.content);
  return mayReadInputKey('transcript_path', reach([name === 'line' ? { line: text } : { file: name, args }]), {
    files,
  });
}

test.each([
  ['a.sh', 'source "$(dirname "$0")/lib/read.sh"'],
  ['a.sh', 'jq -f "$CLAUDE_PLUGIN_ROOT/lib/filter.jq"'],
  ['a.sh', '"$CLAUDE_PLUGIN_ROOT/bin/tool" hook'],
  ['a.sh', 'name=$1\nbash "$(dirname "$0")/lib/$name.sh"'],
  ['a.sh', 'if true; then\n  exec some-program --hook\nfi'],
  ['a.sh', 'input=$(cat)\necho "$input" | curl -d @- localhost'],
  ['a.sh', 'input=$(cat)\nsome-program <<<"$input"'],
  ['a.mjs', "import { read } from './lib/read.js';"],
  ['a.mjs', 'await import(`./lib/${process.argv[2]}.js`);'],
  ['a.cjs', "require('child_process').spawnSync('some-program', { stdio: 'inherit' });"],
  ['a.py', 'from lib.read import read'],
  ['a.py', 'import subprocess\nsubprocess.run(["some-program"], input=data)'],
  ['line', 'npx ccusage'],
  ['line', 'python3 -m some_package'],
  ['line', `node -e 'require(process.argv[1])' lib/read.js`],
])('%s may read the transcript: %s', (name, text) => {
  expect(mayRead(name, text)).toBe(true);
});

test('a runner may read the transcript if the script that it is given does', () => {
  expect(mayRead('run.sh', 'echo', ['${CLAUDE_PLUGIN_ROOT}/lib/read.js'])).toBe(true);
});

test.each([
  [
    'a.sh',
    '# transcript_path is of no use here\nset -eu\ncommand=$(jq -r .tool_input.command)\ncase $command in\n  rm*) exit 2 ;;\nesac',
  ],
  ['a.sh', 'input=$(cat)\nfile=$(echo "$input" | jq -r .tool_input.file_path)\nprettier --write "$file"'],
  ['a.sh', 'say() {\n  cat <<EOF\nRead this first\nEOF\n}\nsay\ncat "$CLAUDE_PLUGIN_ROOT/README.md"'],
  ['a.cjs', "const input = JSON.parse(require('fs').readFileSync(0, 'utf8'));\nconsole.log(input.cwd);"],
  ['a.py', 'import json, sys\nprint(json.load(sys.stdin)["prompt"])'],
  ['line', 'echo "Mind the tests; run them" && git status'],
])('%s does not read the transcript: %s', (name, text) => {
  expect(mayRead(name, text)).toBe(false);
});

test.each([
  ['no reader', { code: '(input) => ({ message: input.transcript_path })' }, []],
  [
    'a handler that asks',
    { code: '(_, ctx) => ({ message: ctx.transcript().lastAnswer() })' },
    ['claude', 'copilot', 'pi'],
  ],
  ['a command that reads the file', { command: 'jq -r .transcript_path' }, ['copilot', 'pi']],
  [
    'a handler that wants the last answer',
    { code: '(input) => ({ message: input.last_assistant_message })' },
    ['copilot'],
  ],
])('the reader ships only where it is needed, for %s', (_, hook, expected) => {
  const hosts = ['claude', 'copilot', 'pi'];
  const project = buildPlugin({ one: { event: 'Stop', ...hook } }, { hosts });
  expect(hosts.filter((host) => project.has(`dist/${host}/acme/hookwright/transcript.cjs`))).toEqual(expected);
});
