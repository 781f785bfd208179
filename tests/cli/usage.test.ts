import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

test('a mistyped command or option leads to the right one', () => {
  const { run } = makeProject();
  expect(run('genrate')).toMatchObject({ status: 2, diagnostics: [{ fix: 'Did you mean generate?' }] });
  expect(run('test', '--updat')).toMatchObject({ status: 2, diagnostics: [{ fix: 'See `hookwright test --help`.' }] });
});

test.each([
  [['help'], /^hookwright \d.*Commands:.*pre-push/s],
  [['help', 'verify'], /^Run the cases inside the real hosts.*--install/s],
  [['run', '--help'], /^Run one hook.*--host/s],
])('%j explains itself', (args, text) => {
  expect(makeProject().cli(...args)).toMatchObject({ status: 0, stdout: expect.stringMatching(text) });
});
