import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { stringify } from 'yaml';
import { packageRoot } from '../../build/util/package-root.ts';

export const hookwright = (...args: string[]): string[] => [
  process.execPath,
  path.join(packageRoot, 'bin/hookwright.cjs'),
  ...args,
];
export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export function writeFiles(dir: string, files: Record<string, string | object>): string {
  for (const [file, content] of Object.entries(files)) {
    fs.outputFileSync(
      path.join(dir, file),
      typeof content === 'string' ? content : file.endsWith('.json') ? JSON.stringify(content) : stringify(content),
    );
  }
  return dir;
}

/** A plugin of guards. Only the last refuses the benchmark's command, so all of them run. */
export function guardPlugin(count: number, hook: object = {}, registry: object = {}): Record<string, string | object> {
  const source = (index: number) => `import type { Hook } from 'hookwright';

const guard: Hook<'PreToolUse'> = (input) => {
  if (input.tool_name === 'Bash' && /push\\b.*--force-${count - index}\\b/.test(input.tool_input.command)) {
    return { deny: 'Refused by the guard.' };
  }
};
export default guard;
`;
  const hooks = times(count, (index) => [
    `guard-${index}`,
    { event: 'PreToolUse', matcher: 'Bash', handler: `hooks/guard-${index}.ts`, ...hook },
  ]);
  return {
    ...Object.fromEntries(times(count, (index) => [`hooks/guard-${index}.ts`, source(index)])),
    'registry.yaml': { name: 'bench', version: '1.0.0', hooks: Object.fromEntries(hooks), ...registry },
  };
}
export const REFUSED_COMMAND = 'git push --force-1';

export function run([program = '', ...args]: string[], cwd: string): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

/** Real projects are repositories, and the build asks git about them. */
export function makeProject(dir: string, files: Record<string, string | object>): string {
  writeFiles(path.join(dir, 'src-hooks'), files);
  run(['git', 'init'], dir);
  run(['git', 'add', '.'], dir);
  return dir;
}

export function builtPlugin(dir: string, files: Record<string, string | object>): string {
  run(hookwright('generate'), makeProject(dir, files));
  return dir;
}
