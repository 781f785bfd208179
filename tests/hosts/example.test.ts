import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageRoot } from '../../build/util/package-root.ts';
import { failuresOf } from '../support/faults.ts';
import { describeHosts } from '../support/hosts.ts';
import { makeProject } from '../support/project.ts';
import { verify } from '../support/verify.ts';

const EXAMPLE = path.join(packageRoot, 'examples/company');
const { hosts: EXAMPLE_HOSTS } = parse(fs.readFileSync(path.join(EXAMPLE, 'src-hooks/registry.yaml'), 'utf8'));

/** A copy of the example, with this repository's packages in place of `npm install`. */
function builtExample() {
  const project = makeProject();
  for (const name of ['package.json', 'src-hooks']) fs.copySync(path.join(EXAMPLE, name), project.path(name));
  fs.symlinkSync(path.join(packageRoot, 'node_modules'), project.path('node_modules'));
  return { project, ...project.run('generate') };
}

test('the example builds with no warning, and its committed options.d.ts is current', () => {
  const { status, codes, written } = builtExample();
  expect({ status, codes }).toEqual({ status: 0, codes: [] });
  expect(written.filter((file) => file.startsWith('src-hooks/'))).toEqual([]);
});

describeHosts(EXAMPLE_HOSTS, 'the example', (host) => {
  test('passes `test` and `verify`', () => {
    const { project } = builtExample();
    const replayed = project.run('test', '--host', host);
    expect({ ok: replayed.ok, failures: failuresOf(replayed) }).toEqual({ ok: true, failures: '' });
    const verified = verify(project, ['--install', '--host', host, 'cases.yaml']);
    expect(failuresOf(verified)).toBe('');
    expect(verified.cases.map(({ status }) => status)).toEqual(['passed', 'passed']);
  });
});
