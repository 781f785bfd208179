import os from 'node:os';
import path from 'node:path';
import fs from 'fs-extra';

import { run, times, writeFiles } from './fixtures.ts';

const PEERS = { rulesync: '17.0.0', '@goodfoot/claude-code-hooks': '1.9.0', 'cc-safety-net': '2.4.5', bun: '1.5.0' };
const cache = path.join(
  process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'),
  'hookwright',
  `peers-${Object.values(PEERS).join('-')}`,
);

function installPeers(): void {
  if (!fs.existsSync(path.join(cache, 'node_modules/.package-lock.json'))) {
    process.stderr.write(`Installing the peers into ${cache}\n`);
    run(
      ['npm', 'install', '--ignore-scripts', '--prefix', '.'],
      writeFiles(cache, { 'package.json': { dependencies: PEERS } }),
    );
  }
}

function peer(program: string): string[] {
  installPeers();
  return [process.execPath, path.join(cache, 'node_modules/.bin', program)];
}

/** The runtime that OpenCode runs extensions in. */
export function bunProgram(): string {
  installPeers();
  const system = `${process.platform}-${process.arch.replace('arm64', 'aarch64')}`;
  return path.join(cache, `node_modules/@oven/bun-${system}/bin/bun`);
}

/** The command that builds this many hooks for the two hosts. rulesync only translates a manifest. */
export function rulesyncProject(dir: string, count: number): string[] {
  const preToolUse = times(count, (index) => ({ matcher: 'Bash', command: `node hooks/guard-${index}.js` }));
  writeFiles(dir, { '.rulesync/hooks.json': { version: 1, hooks: { preToolUse } } });
  return [...peer('rulesync'), 'generate', '--targets', 'claudecode,copilotcli', '--features', 'hooks'];
}

/** A hand-built guard, as its plugin for Claude starts it. */
export const safetyNetCommand = (): string[] => [...peer('cc-safety-net'), 'hook', '--coding-cli'];

/** Builds the same guards with the peer SDK, and returns its manifest's commands. */
export function sdkCommands(dir: string, count: number): string[] {
  const source = (index: number) => `import { preToolUseHook, preToolUseOutput } from '@goodfoot/claude-code-hooks';
export default preToolUseHook({ matcher: 'Bash' }, (input) =>
  /push\\b.*--force-${count - index}\\b/.test((input.tool_input as { command: string }).command)
    ? preToolUseOutput({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'Refused by the guard.' } })
    : preToolUseOutput({}));
`;
  const build = peer('claude-code-hooks');
  writeFiles(dir, {
    '.claude-plugin/plugin.json': { name: 'peer' },
    ...Object.fromEntries(times(count, (index) => [`src/guard-${index}.ts`, source(index)])),
  });
  fs.symlinkSync(path.join(cache, 'node_modules'), path.join(dir, 'node_modules'));
  run([...build, '-i', 'src/*.ts', '-o', 'hooks/hooks.json'], dir);
  const groups: { hooks: { command: string }[] }[] = fs.readJsonSync(path.join(dir, 'hooks/hooks.json')).hooks
    .PreToolUse;
  return groups.flatMap(({ hooks }) => hooks.map(({ command }) => command));
}
