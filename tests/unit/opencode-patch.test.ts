import { expect, test } from 'vitest';
import { decodePatch } from '../../build/adapter/protocol/patch.ts';
import { PATCH_DIALECT } from '../../build/hosts/opencode/patch.ts';

const base = { hook_event_name: 'PreToolUse', session_id: 's', cwd: '/p' };
const patchOf = (...body) => ['*** Begin Patch', ...body, '*** End Patch', ''].join('\n');
const decode = (text) => decodePatch(base, text, (file) => file, PATCH_DIALECT);
const added = (file_path, content) => ({ file_path, content });
const edited = { file_path: 'a', old_string: 'x', new_string: 'y' };

test.each([
  ['a stray line', ['Here it is:', '*** Add File: a', '+x', 'oops', '+y'], [added('a', 'x\ny\n')]],
  ['an indented header', ['*** Add File: a', '+x', '  *** Add File: b', '+y'], [added('a', 'x\ny\n')]],
  ['a header with no space', ['*** Add File:a', '+x', '*** Add File:b'], [added('a', 'x\n'), added('b', '')]],
  ['lines after an unknown mark', ['*** Add File: a', '+x', '*** Note', '+y'], [added('a', 'x\n')]],
  ['lines before a hunk', ['*** Update File: a', '+z', '@@', '-x', '', '+y'], [edited]],
  ['a late move', ['*** Update File: a', '@@', '-x', '+y', '*** Move to: b'], [edited]],
  ['a file after the end', ['*** Add File: a', '+x', '*** End Patch', '*** Add File: b'], [added('a', 'x\n')]],
  ['a body past an indented end', ['*** Add File: a', ' *** End Patch', '+x', '*** Add File: b'], [added('a', 'x\n')]],
])('hooks see what OpenCode makes of %s', (_, body, inputs) => {
  expect(decode(patchOf(...body)).parts.map(({ input }) => input.tool_input)).toEqual(inputs);
});

test('a rewrite lands on the right lines of a patch with stray ones', () => {
  const { toNative } = decode(`Hello\n${patchOf('oops', '*** Add File:a', '+x', 'oops', '+y')}`);
  expect(toNative([added('b', 'z\n')])).toBe(`Hello\n${patchOf('oops', '*** Add File: b', '+z')}`);
});
