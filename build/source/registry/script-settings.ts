import { hosts } from '../../hosts/index.ts';
import { type Diagnostic, error } from '../../model/diagnostic.ts';
import { isObject } from '../../model/json.ts';
import type { Options } from '../../model/options.ts';
import type { Action, ByHost, HookDef, Locate } from '../../model/plugin.ts';
import { suggest } from '../../util/suggest.ts';
import type { Fields } from './fields.ts';
import type { hookShape } from './schema.ts';
import { optionsNamedIn, withPlaceholders, withVariables } from './user-config.ts';

type Words = (string | number | boolean)[];
type Variables = Record<string, Words[number]>;

const SCRIPT_KEYS = ['args', 'env', 'dialect'] as const;

/** Gives a script or command its `args`, `env` and `dialect`. Those for one host stay apart from the action. */
export function withScriptSettings(
  action: Action,
  fields: Fields<typeof hookShape>,
  options: Options,
  at: Locate,
  diagnostics: Diagnostic[],
): Pick<HookDef, 'action' | 'byHost'> {
  if (action.kind !== 'script' && action.kind !== 'command') {
    for (const key of SCRIPT_KEYS.filter((each) => fields[each]))
      diagnostics.push(error('hook-kind', `"${key}" is only for a script or a command.`, 'Remove it.', at(key)));
    return { action };
  }
  for (const key of ['args', 'env', 'command'] as const) {
    for (const name of optionsNamedIn(JSON.stringify(fields[key] ?? ''))) {
      if (Object.hasOwn(options, name)) continue;
      const fix = Object.keys(options).length ? suggest(name, Object.keys(options)) : 'Add it under `options`.';
      diagnostics.push(error('bad-value', `There is no option "${name}".`, fix, at(key)));
    }
  }

  const args = (Array.isArray(fields.args) ? { all: fields.args } : (fields.args ?? {})) as Record<string, Words>;
  const isByHost = Object.values(fields.env ?? {}).some(isObject);
  const env = (isByHost ? fields.env : { all: fields.env }) as Record<string, Variables | undefined>;
  const settingsOn = (host: string) => {
    const variables = Object.entries({ ...env.all, ...env[host] }).map(([name, value]) => [name, filled(value)]);
    return {
      args: (args[host] ?? args.all ?? []).map(filled),
      env: variables.length ? Object.fromEntries(variables) : undefined,
    };
  };
  const named = Object.keys({ ...args, ...env }).filter((host) => host !== 'all');
  const byHost: ByHost = Object.fromEntries(named.map((host) => [host, settingsOn(host)]));

  const common = { ...settingsOn('all'), dialect: hosts[fields.dialect ?? '']?.spec.hasDialect && fields.dialect };
  if (action.kind === 'script') return { action: { ...action, ...common }, byHost };
  const posix = action.posix && withVariables(action.posix, 'posix');
  const windows = action.windows && withVariables(action.windows, 'powershell');
  return {
    action: { ...action, posix, windows, ...common, args: common.args.length ? common.args : undefined },
    byHost,
  };
}

const filled = (value: Words[number]) => withPlaceholders(String(value));
