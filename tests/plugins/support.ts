import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';
import { parse } from 'yaml';

export const SOURCE = join(import.meta.dirname, '../../src-hooks');

let scratch = '';
beforeEach(() => {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "plugins o'x $y ")));
  vi.stubEnv('HOME', folder('home'));
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  for (const name of ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_DIR']) {
    vi.stubEnv(name, undefined);
  }
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
  rmSync(scratch, { recursive: true, force: true });
});

export const at = (...names) => join(scratch, ...names);

export function folder(name, files = {}) {
  mkdirSync(at(name), { recursive: true });
  return write(at(name), files);
}

export function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
  }
  return dir;
}

export function git(dir, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', ['-C', dir, ...identity, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
}

let commits = 0;
export function commit(dir, files = {}) {
  git(write(dir, files), 'add', '-A');
  git(dir, 'commit', '--allow-empty', '-m', `change ${++commits}`);
  return dir;
}

export function repository(name, files = {}) {
  git(folder(name), 'init', '-b', 'trunk');
  return commit(at(name), files);
}

export function clone(from, name, ...flags) {
  git(at(), 'clone', ...flags, from, at(name));
  return at(name);
}

/** One session of a plugin, with its registry's config: `session.fire(hook, input)`. */
export function openSession(plugin, projectDir, config = {}) {
  const registry = parse(readFileSync(join(SOURCE, plugin, 'registry.yaml'), 'utf8'));
  const values = new Map();
  const id = crypto.randomUUID();
  const ctx = {
    host: 'claude',
    projectDir,
    dataDir: folder(`data/${plugin}`),
    config: { ...registry.config, ...config },
    log: vi.fn(),
    state: {
      get: (key) => structuredClone(values.get(key)),
      update: (key, change) => values.set(key, change(structuredClone(values.get(key)))).get(key),
    },
  };
  return { ctx, fire: async (hook, input = {}) => hook({ session_id: id, cwd: projectDir, ...input }, ctx) };
}

export function transcript(...entries) {
  const lines = entries.map((entry) => JSON.stringify(entry));
  return `${folder('transcripts', { 'session.jsonl': `${lines.join('\n')}\n{"task": "half a li` })}/session.jsonl`;
}

/** Where the memory plugin keeps its vault by default. */
export const VAULT = 'home/.local/share/memory/vault';
