import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { committed } from '../release/support.ts';
import { CLI, scratch } from './project.ts';

/** The hosts want a web address. Git maps this one to a folder, so nothing is dialled. */
export const SOURCE = 'http://127.0.0.1/team/hooks.git';

/** A plugin repository that is built and committed, with its plugin branches if the registry asks for them. */
export function pluginRepository(files) {
  const repository = committed(files);
  if (files['src-hooks/registry.yaml'].branches) {
    const { status, stderr } = repository.cli('pack', '--branches');
    if (status !== 0) throw new Error(stderr);
  }
  return repository;
}

/** `enable --source SOURCE` in `project`, where git finds that address in `served`, and can use no network. */
export function enableFrom(served, project, ...args) {
  const env = {
    PATH: process.env.PATH,
    HOME: scratch(),
    GIT_ALLOW_PROTOCOL: 'file',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${path.resolve(served)}.insteadOf`,
    GIT_CONFIG_VALUE_0: SOURCE,
  };
  const words = [CLI, 'enable', '--json', '--source', SOURCE, ...args];
  const { status, stdout } = spawnSync(process.execPath, words, { cwd: project.dir, env, encoding: 'utf8' });
  const result = JSON.parse(stdout);
  return { ...result, status, codes: result.diagnostics.map(({ code }) => code) };
}
