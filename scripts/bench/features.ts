import path from 'node:path';
import tls from 'node:tls';
import fs from 'fs-extra';
import { hookCall, refuses, says } from './calls.ts';
import { builtPlugin, guardPlugin, REFUSED_COMMAND, times, writeFiles } from './fixtures.ts';
import type { Row, Suite } from './measure.ts';

const SLOW_GUARDS = 8;
const REDACTOR = `export default ({ output }) => ({ output: output.replace(/AKIA[0-9A-Z]{16}/g, '[key]') });\n`;

/** What a hook call costs with the features that real plugins use. */
export const features: Suite = {
  name: 'features',
  rounds: 31,
  rows: (scratch) => [
    ...slowGuards(path.join(scratch, 'slow')),
    ...withCertificates(path.join(scratch, 'certificates')),
    withOptions(path.join(scratch, 'options')),
    ...redaction(path.join(scratch, 'redaction')),
  ],
};

const pluginOf = (hooks: object) => ({ 'registry.yaml': { name: 'bench', version: '1.0.0', hooks } });
const rootIn = (dir: string, host: string) => path.join(dir, 'dist', host, 'bench');
const onClaude = (dir: string) =>
  hookCall('claude', rootIn(dir, 'claude'), 'PreToolUse', dir, { tool_input: { command: REFUSED_COMMAND } });

/** Only the last script refuses, so all of them count. */
function slowGuards(dir: string): Row[] {
  const script = (index: number) => `#!/bin/sh
read -r call
sleep 0.05
case $call in *--force-${SLOW_GUARDS - index}*) echo 'Refused by the guard.' >&2; exit 2 ;; esac
`;
  const scripts = Object.fromEntries(times(SLOW_GUARDS, (index) => [`guard-${index}.sh`, script(index)]));
  const hooks = Object.keys(scripts).map((file, index) => [`guard-${index}`, { event: 'PreToolUse', script: file }]);
  builtPlugin(dir, { ...pluginOf(Object.fromEntries(hooks)), ...scripts });

  const direct = onClaude(dir);
  writeFiles(dir, { 'payload.json': direct.input ?? '' });
  const entries: { hooks: [{ command: string }] }[] = fs.readJsonSync(`${rootIn(dir, 'claude')}/hooks/hooks.json`).hooks
    .PreToolUse;
  const sideBySide = 'for line; do /bin/sh -c "$line" <payload.json 2>&1 & done; wait';
  const baseline = 'claude: eight 50 ms guard scripts, started by the host';
  return [
    {
      name: baseline,
      ...direct,
      command: ['/bin/sh', '-c', sideBySide, 'sh', ...entries.map(({ hooks }) => hooks[0].command)],
      isRight: refuses,
    },
    {
      name: 'copilot: the same, through the dispatcher',
      ...hookCall('copilot', rootIn(dir, 'copilot'), 'preToolUse.bash', dir, {
        toolArgs: { command: REFUSED_COMMAND },
      }),
      isRight: refuses,
      target: { over: baseline, ratio: 2 },
    },
  ];
}

function withCertificates(dir: string): Row[] {
  writeFiles(builtPlugin(dir, guardPlugin(1)), { 'company.pem': tls.rootCertificates[0] ?? '' });
  const calls = {
    claude: onClaude(dir),
    copilot: hookCall('copilot', rootIn(dir, 'copilot'), 'preToolUse.bash', dir, {
      toolArgs: { command: REFUSED_COMMAND },
    }),
  };
  return Object.entries(calls).map(([host, call]) => ({
    name: `${host}: tool call, with NODE_EXTRA_CA_CERTS set`,
    ...call,
    env: { ...call.env, NODE_EXTRA_CA_CERTS: path.join(dir, 'company.pem') },
    isRight: refuses,
    target: { ratio: 1.3 },
  }));
}

function withOptions(dir: string): Row {
  const option = { type: 'string', description: 'A setting.' };
  const options = { team: { ...option, default: 'core', project: true }, token: { ...option, secret: true } };
  builtPlugin(dir, guardPlugin(1, {}, { options }));
  return { name: 'claude: tool call, in a plugin with options', ...onClaude(dir), isRight: refuses };
}

function redaction(dir: string): Row[] {
  builtPlugin(dir, { ...pluginOf({ redact: { event: 'PostToolUse', handler: 'redact.ts' } }), 'redact.ts': REDACTOR });
  return Object.entries({ '1 kB': 1e3, '1 MB': 1e6 }).map(([size, bytes]) => {
    const stdout = `${'a line of log output\n'.repeat(bytes / 21)}AKIA${'X'.repeat(16)}`;
    const fields = { tool_response: { stdout, stderr: '', interrupted: false } };
    return {
      name: `claude: redacting ${size} of output`,
      ...hookCall('claude', rootIn(dir, 'claude'), 'PostToolUse', dir, fields),
      isRight: says('[key]'),
    };
  });
}
