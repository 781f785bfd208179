import path from 'node:path';
import fs from 'fs-extra';
import { parse } from 'yaml';
import { packageRoot } from '../../build/util/package-root.ts';
import { makeProject } from './project.ts';

/** This repository's plugins for one host, built afresh so that a test does not depend on the committed output. */
export function buildOwnPlugins(host) {
  const project = makeProject();
  // The drift hook shares code with `doctor`.
  for (const folder of ['src-hooks', 'build']) fs.copySync(path.join(packageRoot, folder), project.path(folder));
  fs.symlinkSync(path.join(packageRoot, 'node_modules'), project.path('node_modules'));
  const registry = 'src-hooks/registry.yaml';
  return project.write({ [registry]: { ...parse(project.read(registry)), hosts: [host] } }).generate();
}
