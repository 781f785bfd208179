import path from 'node:path';
import fs from 'fs-extra';
import { packageRoot } from '../../build/util/package-root.ts';
import { builtPlugin, guardPlugin, REFUSED_COMMAND } from './fixtures.ts';
import type { Row, Suite } from './measure.ts';
import { sdkCommands } from './peers.ts';

/** How each host starts a hook, and its captured payloads. */
const LAUNCH = {
  claude: {
    shell: ['/bin/sh', '-c'],
    prefix: 'CLAUDE',
    read: 'Read',
    call: 'PreToolUse',
    start: 'SessionStart',
    ratio: 1.25,
  },
  copilot: {
    shell: ['/bin/bash', '--norc', '--noprofile', '-c'],
    prefix: 'COPILOT',
    read: 'view',
    call: 'preToolUse.bash',
    start: 'sessionStart.new',
    ratio: 1.3,
  },
};
type HostName = keyof typeof LAUNCH;

/** The manifest's own command for a captured payload, run as that host runs it. */
export function hookCall(
  host: HostName,
  root: string,
  sample: string,
  cwd: string,
  fields: object = {},
): Omit<Row, 'name' | 'isRight'> {
  const { shell, prefix } = LAUNCH[host];
  const [entry] = fs.readJsonSync(path.join(root, 'hooks/hooks.json')).hooks[sample.split('.')[0] ?? ''];
  const payload = {
    ...fs.readJsonSync(path.join(packageRoot, 'build/hosts', host, 'payloads', `${sample}.json`)),
    cwd,
    ...fields,
  };
  return {
    command: [...shell, entry.bash ?? entry.hooks[0].command],
    cwd,
    env: {
      PLUGIN_ROOT: host === 'copilot' ? root : '',
      [`${prefix}_PLUGIN_ROOT`]: root,
      [`${prefix}_PLUGIN_DATA`]: path.join(cwd, 'data', host),
      [`${prefix}_PROJECT_DIR`]: cwd,
    },
    input: `${JSON.stringify(payload)}\n`,
  };
}

export const says =
  (text: string): Row['isRight'] =>
  ({ status, stdout }) =>
    status === 0 && stdout.includes(text);
export const refuses = says('Refused by the guard.');
const silent: Row['isRight'] = ({ status, stdout }) => status === 0 && stdout === '';
const DENIAL = `'{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Refused by the guard."}}'`;
const SCRIPTS = [
  { kind: 'shell script', file: 'guard.sh', program: '/bin/sh', text: `#!/bin/sh\necho ${DENIAL}\n` },
  { kind: 'Node script', file: 'guard.cjs', program: process.execPath, text: `console.log(${DENIAL});\n` },
];

export const calls: Suite = {
  name: 'calls',
  rounds: 101,
  rows(scratch) {
    const built = (name: string, files: Record<string, string | object>) =>
      builtPlugin(path.join(scratch, name), files);
    const only = (hook: object) => ({ 'registry.yaml': { name: 'bench', version: '1.0.0', hooks: { only: hook } } });
    const guards = new Map([1, 10, 100].map((count) => [count, built(`guards-${count}`, guardPlugin(count))]));
    const filtered = built('filtered', guardPlugin(10, { contains: ['push'] }));
    const fixed = built('fixed', only({ event: 'SessionStart', matcher: 'startup', context: 'Run the tests.' }));
    const scripts = SCRIPTS.map((each) => ({
      ...each,
      dir: built(each.file, { ...only({ event: 'PreToolUse', script: each.file }), [each.file]: each.text }),
    }));

    const rows = (Object.keys(LAUNCH) as HostName[]).flatMap((host): Row[] => {
      const { call, start, ratio } = LAUNCH[host];
      const root = (dir: string) => path.join(dir, 'dist', host, 'bench');
      const shellCall = (dir: string, command = REFUSED_COMMAND) =>
        hookCall(host, root(dir), call, dir, { [host === 'claude' ? 'tool_input' : 'toolArgs']: { command } });
      expectNoProcess(host, root(filtered));
      // With no Node on PATH, a row that started it would warn instead.
      const noNode = (row: ReturnType<typeof hookCall>) => ({
        ...row,
        env: { ...row.env, PATH: scratch },
        target: { ratio: 0.2 },
      });
      return [
        ...[...guards].map(([count, dir]) => ({
          name: `${host}: tool call, ${count} handlers`,
          ...shellCall(dir),
          isRight: refuses,
          target: { ratio: count > 10 ? 1.5 : ratio },
        })),
        { name: `${host}: \`contains\` hit, 10 handlers`, ...shellCall(filtered), isRight: refuses },
        { name: `${host}: \`contains\` miss`, ...noNode(shellCall(filtered, 'ls -la')), isRight: silent },
        {
          name: `${host}: fixed context`,
          ...noNode(hookCall(host, root(fixed), start, fixed)),
          isRight: says('Run the tests.'),
        },
        ...scripts.map(({ kind, dir }) => ({
          name: `${host}: ${kind}`,
          ...shellCall(dir),
          isRight: refuses,
          // Claude runs a script directly, and Copilot through the dispatcher.
          target: { over: `${kind} alone`, ...(host === 'claude' ? { ms: 5 } : { ratio: 1.4 }) },
        })),
      ];
    });

    const sdk = [1, 10].map((count): Row => {
      const dir = path.join(scratch, `sdk-${count}`);
      const commands = sdkCommands(dir, count);
      const input = rows[0]?.input ?? '';
      fs.writeFileSync(path.join(dir, 'payload.json'), input);
      // Claude starts the hooks of one event side by side.
      const line =
        count === 1 ? commands.join('') : `${commands.map((command) => `${command} <payload.json &`).join(' ')} wait`;
      return {
        name: `peer SDK: tool call, ${count} handlers`,
        command: ['/bin/sh', '-c', line],
        cwd: dir,
        env: { CLAUDE_PLUGIN_ROOT: dir },
        input,
        isRight: refuses,
      };
    });
    const alone = scripts.map(({ kind, dir, file, program }) => ({
      name: `${kind} alone`,
      command: [program, path.join(dir, 'src-hooks', file)],
      isRight: refuses,
    }));
    // What a row that needs no Node cannot get below.
    const shells = Object.entries(LAUNCH).map(([host, { shell }]) => ({
      name: `${host}: its shell, doing nothing`,
      command: [...shell, ':'],
      isRight: silent,
    }));
    return [...rows, ...shells, ...alone, ...sdk];
  },
};

/** There is nothing to time for a tool that no hook matches, as long as the host's own matcher rules it out. */
function expectNoProcess(host: HostName, root: string): void {
  const { call, read } = LAUNCH[host];
  const entries: { matcher?: string }[] = fs.readJsonSync(path.join(root, 'hooks/hooks.json')).hooks[
    call.split('.')[0] ?? ''
  ];
  if (entries.some(({ matcher = '' }) => new RegExp(matcher).test(read)))
    throw new Error(`${host} would start a process for ${read}.`);
  console.log(`${host}: a tool that no hook matches starts no process.`);
}
