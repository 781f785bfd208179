import fs from 'node:fs';
import { parse } from 'yaml';
import { makeProject } from '../support/project.ts';

export const ROOT = '${CLAUDE_PLUGIN_ROOT}';
export const DENY = '#!/bin/sh\necho "refused $*" >&2\nexit 2\n';

/** One group for each handler; a string is a command. */
export const groups = (...handlers) =>
  handlers.map((each) => {
    const { matcher, ...fields } = typeof each === 'string' ? { command: each } : each;
    return { matcher, hooks: [{ type: 'command', ...fields }] };
  });

/** The files of a Claude plugin named `acme`. */
export const claudePlugin = (hooks, files = {}, manifest = {}) => ({
  '.claude-plugin/plugin.json': JSON.stringify({ name: 'acme', version: '1.0.0', ...manifest }),
  ...(hooks && { 'hooks/hooks.json': JSON.stringify({ hooks }, null, 2) }),
  ...files,
});

export function executable(project, ...files) {
  for (const file of files) fs.chmodSync(project.path(file), 0o755);
  return project;
}

/** Imports into `project`, and builds. */
export function adopt(from, project = makeProject()) {
  const result = project.run('import', from);
  if (result.status !== 0) throw new Error(JSON.stringify(result.diagnostics));
  return { ...result, project: project.generate(), registry: parse(project.read('src-hooks/registry.yaml')) };
}

export const adoptPlugin = (...args: Parameters<typeof claudePlugin>) => adopt(makeProject(claudePlugin(...args)).dir);

/** Files with their objects as JSON. */
export const withJson = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([file, value]) => [file, typeof value === 'string' ? value : JSON.stringify(value)]),
  );

export const page = (head, body = 'Text.') => `---\n${head}\n---\n${body}\n`;

/** Imports a repository into itself. */
export function adoptInPlace(files, from = '.') {
  const project = makeProject(withJson(files));
  project.git('init', '-q');
  project.git('add', '-Af');
  return adopt(from, project);
}
