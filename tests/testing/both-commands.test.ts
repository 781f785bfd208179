import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { expectedSkips, wholeTurnPlugin } from '../support/both-commands.ts';
import { failuresOf } from '../support/faults.ts';
import { hostsWhere } from '../support/host-lists.ts';

const REAL_HOSTS = hostsWhere(({ unverified }) => !unverified);

test('the case that `verify` passes on the real hosts passes `test` too', () => {
  const result = wholeTurnPlugin(REAL_HOSTS).run('test', 'a whole turn');
  expect(failuresOf(result)).toBe('');
  expect(result.cases.map(({ skips }) => skips)).toEqual(REAL_HOSTS.map((host) => expectedSkips(hosts[host])));
});
