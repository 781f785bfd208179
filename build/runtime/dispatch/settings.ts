import { isObject } from '../../model/json.ts';
import { optionText, optionVariable } from '../../model/options.ts';
import { readOptions } from '../store/options.ts';
import type { DispatchSession, SessionSettings } from './session.ts';

const HIDDEN = '[secret]';

/** Reads a plugin's options for this run, and puts them in the variables that scripts get. */
export function openSettings({ table, protocol, launchDir }: DispatchSession): SessionSettings {
  const { plugin, config, options = {}, copy } = table;
  // A project's copy is not a plugin to the host, so nobody was asked for its options.
  const variableFiles = copy === 'plugin' ? protocol.variables.optionsBeside : undefined;
  const settings = readOptions({ plugin, config, options, launchDir, variableFiles });

  for (const name of Object.keys(options)) {
    const value = settings.values[name];
    if (value === undefined) delete process.env[optionVariable(name)];
    else process.env[optionVariable(name)] = optionText(value);
  }

  const secrets = Object.entries(settings.values)
    .flatMap(([name, value]) => (options[name]?.secret ? value : []))
    .flatMap((value) => spellingsOf(String(value)))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  return { ...settings, hide: (value) => (secrets.length ? hidden(value, secrets) : value) };
}

/** As it is, and as it stands in JSON and in a URL. */
const spellingsOf = (secret: string) => [
  secret,
  JSON.stringify(secret).slice(1, -1),
  new URLSearchParams({ '': secret }).toString().slice(1),
];

function hidden<T>(value: T, secrets: string[]): T {
  if (typeof value === 'string')
    return secrets.reduce<string>((text, secret) => text.replaceAll(secret, HIDDEN), value) as T;
  if (Array.isArray(value)) return value.map((item) => hidden(item, secrets)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, hidden(item, secrets)])) as T;
}
