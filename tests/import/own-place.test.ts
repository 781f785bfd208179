import { expect, test } from 'vitest';
import { climbsOutOfPlugin } from '../../build/import/hooks/own-place.ts';
import { readCode } from '../../build/source/lint/code.ts';
import { adoptInPlace, claudePlugin, groups, ROOT } from './support.ts';

const CLIMBS = 'here="$(cd "$(dirname "${BASH_SOURCE[0]}")" >/dev/null && pwd)"\ncat "$here/../../NOTES.md"\n';

test.each([
  ['hooks/a.sh', CLIMBS, true],
  ['hooks/a.sh', 'cd "${0%/*}/../.."', true],
  ['hooks/a.py', 'repo = Path(__file__).resolve().parents[2]', true],
  ['hooks/a.py', 'here = Path(__file__).parent\nrepo = here.parent.parent', true],
  ['hooks/a.py', 'os.path.dirname(os.path.dirname(os.path.dirname(__file__)))', true],
  ['hooks/a.js', "const repo = path.join(__dirname, '..', '..');", true],
  ['hooks/a.mjs', "new URL('../../package.json', import.meta.url)", true],
  ['hooks/deep/a.sh', CLIMBS, false],
  ['hooks/a.sh', '. "$(dirname "$0")/../lib/util.sh"', false],
  ['hooks/a.sh', 'lib="$(dirname "$0")/lib/deep"\ncd "$lib/../.."', false],
  ['hooks/a.sh', 'cd ../..', false],
  ['hooks/a.py', 'lib = Path(__file__).resolve().parents[1] / "lib"', false],
  ['hooks/a.py', 'os.environ.get("CLAUDE_PROJECT_DIR") or Path(__file__).parents[2]', false],
  ['hooks/a.js', "const root = path.join(__dirname, '..');", false],
])('%s with %j leaves the plugin: %s', (file, text, leaves) => {
  expect(climbsOutOfPlugin(readCode(file, Buffer.from(text)))).toBe(leaves);
});

test("a project's script that finds the project from its own path is named", () => {
  const { diagnostics } = adoptInPlace(
    {
      '.claude/settings.json': { hooks: { SessionStart: groups('bash .claude/hooks/notes.sh') } },
      '.claude/hooks/notes.sh': CLIMBS,
    },
    '.claude/settings.json',
  );
  expect(diagnostics.filter(({ code }) => code === 'not-imported')).toMatchObject([
    { message: expect.stringContaining('hooks/notes.sh seems to find the project from its own path') },
  ]);
});

test("a plugin's script is not, as it always ran from a copy", () => {
  const hooks = { SessionStart: groups(`bash "${ROOT}/hooks/notes.sh"`) };
  expect(adoptInPlace(claudePlugin(hooks, { 'hooks/notes.sh': CLIMBS })).codes).toEqual([]);
});
