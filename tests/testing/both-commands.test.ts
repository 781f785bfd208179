import { expect, test } from 'vitest';
import { HOST_NAMES, hosts } from '../../build/hosts/index.ts';
import { expectedSkips, wholeTurnPlugin } from '../support/both-commands.ts';
import { failuresOf } from '../support/faults.ts';

test('the case that `verify` passes on the real hosts passes `test` too', () => {
  const result = wholeTurnPlugin(HOST_NAMES).run('test', 'a whole turn');
  expect(failuresOf(result)).toBe('');
  expect(result.cases.map(({ skips }) => skips)).toEqual(HOST_NAMES.map((host) => expectedSkips(hosts[host])));
});
