// `node serve.cjs NAME` starts an MCP server whose settings need what its host cannot fill in, such as the user's options.
import path from 'node:path';
import { optionText, optionVariable } from '../model/options.ts';
import { type ServeTable, VARIABLE } from '../model/server-table.ts';
import { childProcess } from '../util/builtins.ts';
import { type Spawnable, spawnable } from '../util/windows-programs.ts';
import { readOptions } from './store/options.ts';

/** The build puts it in front of this code. */
declare const table: ServeTable;

function serve(name = ''): void {
  const server = table.servers[name];
  if (!server) fail(`it has no MCP server named "${name}"`);
  const variables = variablesOf(table);
  const fillIn = (text: string) =>
    text.replace(
      VARIABLE,
      (written, key: string, fallback?: string) => variables[key] || (fallback ?? variables[key] ?? written),
    );
  const env = Object.fromEntries(Object.entries(server.env ?? {}).map(([key, value]) => [key, fillIn(value)]));
  const program = server.command === 'node' ? process.execPath : fillIn(server.command);

  // The message of a system error would quote the filled-in command, which may hold a secret.
  const didNotStart = ({ code, message }: NodeJS.ErrnoException) =>
    fail(`${server.command} did not start (${code ?? message})`);
  let launch: Spawnable;
  try {
    const allVariables = { ...process.env, CLAUDE_PLUGIN_ROOT: variables.CLAUDE_PLUGIN_ROOT, ...env };
    launch = spawnable(program, (server.args ?? []).map(fillIn), allVariables);
  } catch (cause) {
    didNotStart(cause as Error);
    return;
  }
  const child = childProcess().spawn(launch.program, launch.args, {
    ...launch.options,
    stdio: 'inherit',
    windowsHide: true,
  });
  child.on('error', didNotStart);
  child.on('exit', (code) => process.exit(code ?? 1));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
}

/** The environment, with the plugin's folder and each option's value. */
function variablesOf({ plugin, options, variableFiles }: ServeTable): NodeJS.ProcessEnv {
  // The registry's unchecked `config` is unknown here, so the hooks are the ones to report a bad setting.
  const { values } = readOptions({ plugin, options, launchDir: process.cwd(), variableFiles });
  const own = Object.keys(options).map((key) => [optionVariable(key), optionText(values[key] ?? '')]);
  return { ...process.env, ...Object.fromEntries(own), CLAUDE_PLUGIN_ROOT: path.dirname(__dirname) };
}

function fail(why: string): never {
  process.stderr.write(`${table.plugin}: ${why}\n`);
  process.exit(1);
}

serve(process.argv[2]);
