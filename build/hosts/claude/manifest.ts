// Claude refuses a whole plugin, hooks and all, for one bad field in its manifest. What has only one possible meaning is
// repaired here, and the rest fails the build.
import * as z from 'zod/mini';
import { componentsOf, isTomlCommand, mapTexts, pathInPlugin, referenceFields } from '../../adapter/components.ts';
import type { Target } from '../../adapter/convert/conversion.ts';
import { allOptions, userConfigKey, withDirectOptions } from '../../adapter/convert/options.ts';
import { ships } from '../../adapter/convert/other-parts.ts';
import { type Diagnostic, error, warning } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, isObject, mergeDeep } from '../../model/json.ts';
import type { Plugin } from '../../model/plugin.ts';

const HOST = 'claude';
/** The fields that hold a path, or a list with paths in it. Some may stand under `experimental` too. */
const PATH_FIELDS = 'skills agents commands hooks mcpServers lspServers outputStyles themes workflows monitors'.split(
  ' ',
);
const WEB_ADDRESS = /^https?:/;

export const completeManifest = (fields: JsonObject, { plugin }: Target): JsonObject => repaired(fields, plugin);

export function checkManifest(plugin: Plugin): Diagnostic[] {
  const written = referenceFields(plugin);
  // The registry's own checks cover all of its metadata but the homepage, and building the schema takes time.
  if (!Object.keys(written).length && !plugin.meta.homepage) return [];
  const fields = repaired(mergeDeep({ ...plugin.meta }, written), plugin);
  const at = (path: PropertyKey[]) => {
    const keys = path.map((key) => (typeof key === 'number' ? key : String(key)));
    return String(keys[0]) in written ? plugin.at('manifest', HOST, ...keys) : plugin.at(...keys);
  };
  const refusals = (manifestSchema().safeParse(fields).error?.issues ?? []).map(({ path, message }) =>
    error('bad-manifest', `Claude Code would refuse the whole plugin for its "${path.join('.')}".`, message, at(path)),
  );
  const missing = PATH_FIELDS.flatMap((key) =>
    pathsIn(written[key])
      .filter((path) => path !== '.' && !ships(plugin, HOST, path) && !ships(plugin, HOST, `${path}/`))
      .map((path) =>
        warning(
          'manifest-path',
          `"${key}" names ${path}, which does not ship, so Claude Code will show a plugin error.`,
          'Correct the path, or take it out.',
          at([key]),
        ),
      ),
  );
  return refusals.length ? refusals : missing;
}

function repaired(given: JsonObject, plugin: Plugin): JsonObject {
  const fields = withPlainPaths(given);
  if (isObject(fields.experimental)) fields.experimental = withPlainPaths(fields.experimental);
  const components = fields.agents || fields.commands ? componentsOf(plugin, HOST) : [];
  // Claude takes a folder of skills or commands, but not one of agents.
  if (pathsIn(fields.agents).some((path) => !path.endsWith('.md')))
    fields.agents = components.filter(({ kind }) => kind === 'agents').map(({ file }) => `./${file.path}`);
  // A manifest that names commands keeps Claude from the usual folder, where the Markdown of a TOML command goes.
  for (const { name } of fields.commands ? components.filter(({ file }) => isTomlCommand(file.path)) : []) {
    const source = `./commands/${name}.md`;
    const { commands } = fields;
    fields.commands = isObject(commands) ? { ...commands, [name]: { source } } : [commands, source].flat();
  }
  const userConfig = userConfigOf(plugin, fields.userConfig);
  return { ...mapTexts(fields, (text) => withDirectOptions(text, plugin)), userConfig };
}

/** Each path as `./name`. */
function withPlainPaths(fields: JsonObject): JsonObject {
  const plain = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(plain);
    if (typeof value !== 'string' || value.startsWith('./') || WEB_ADDRESS.test(value)) return value;
    const path = pathInPlugin(value);
    return path.startsWith('/') ? value : `./${path.replace(/^\.$/, '')}`;
  };
  const entries = Object.entries(fields).map(([key, value]) => [key, PATH_FIELDS.includes(key) ? plain(value) : value]);
  return Object.fromEntries(entries);
}

const pathsIn = (value: unknown): string[] =>
  [value].flat().flatMap((each) => (typeof each === 'string' && !WEB_ADDRESS.test(each) ? pathInPlugin(each) : []));

/** What Claude asks the user for. The author's own `userConfig` may add to an option, as with `title` or `required`. */
function userConfigOf(plugin: Plugin, written: unknown): unknown {
  if (written !== undefined && !isObject(written)) return written;
  const fields = Object.entries(allOptions(plugin))
    .filter(([, option]) => !option.locked)
    .map(([name, { type, description, secret, default: value }]) => {
      const key = userConfigKey(name);
      const own = {
        ...(type === 'list' ? { type: 'string', multiple: true } : { type }),
        title: name,
        description: description ?? name,
        default: value,
        ...asObject(written?.[name] ?? written?.[key]),
      };
      // A plugin's files are public.
      return [key, secret ? { ...own, sensitive: true, default: undefined } : own];
    });
  return fields.length ? Object.fromEntries(fields) : undefined;
}

/** As `claude plugin validate` judges them. Claude ignores a field that it does not know. */
function manifestSchema() {
  const text = z.string('Give text.');
  const flag = z.boolean('Give true or false.');
  const mapping = z.record(z.string(), z.unknown(), 'Give keys and values.');
  const list = z.array(z.unknown(), 'Give a list.');
  const path = (ending = '') =>
    z
      .string()
      .check(z.refine((value) => value.startsWith('./') && !/(^|\/)\.\.(\/|$)/.test(value) && value.endsWith(ending)));
  const oneOrMore = (item: z.ZodMiniType, what: string) => {
    const schema = z.union([item, z.array(item)]);
    return z.unknown().check(z.refine((value) => schema.safeParse(value).success, `Give ${what}, or a list of them.`));
  };
  const paths = oneOrMore(path(), 'a path inside the plugin');
  const settings = (item: z.ZodMiniType, what: string) =>
    oneOrMore(z.union([path('.json'), item]), `a .json file inside the plugin, or ${what}`);
  const server = z.union([z.looseObject({ command: text }), z.looseObject({ type: text, url: text })]);
  const bundle = z.string().check(z.regex(/^(\.\/|https?:).*\.(mcpb|dxt)$/));
  const command = z.union([z.looseObject({ source: path() }), z.looseObject({ content: text })]);
  const languageServer = z.looseObject({ command: text, extensionToLanguage: mapping });
  const option = z.strictObject(
    {
      type: z.enum(
        ['string', 'number', 'boolean', 'directory', 'file'],
        'Use string, number, boolean, directory or file.',
      ),
      title: text,
      description: text,
      ...optional({ required: flag, sensitive: flag, multiple: flag, options: list }),
      ...optional({ default: z.unknown(), min: z.number('Give a number.'), max: z.number('Give a number.') }),
    },
    'Use only type, title, description, default, required, sensitive, multiple, options, min and max.',
  );
  const experimental = {
    outputStyles: paths,
    themes: paths,
    monitors: settings(
      z.looseObject({ name: text, command: text, description: text }),
      'a name, command and description',
    ),
  };
  return z.looseObject(
    optional({
      version: text,
      description: text,
      displayName: text,
      author: z.looseObject({ name: text }, 'Give `name`, and perhaps `email` and `url`.'),
      homepage: z.url('Give a whole address, such as https://example.com.'),
      repository: text,
      license: text,
      keywords: z.array(text, 'Give a list.'),
      defaultEnabled: flag,
      dependencies: list,
      channels: list,
      settings: mapping,
      skills: paths,
      workflows: paths,
      agents: oneOrMore(path('.md'), 'a Markdown file inside the plugin'),
      commands: oneOrMore(z.union([path(), z.record(text, command)]), 'a path inside the plugin'),
      hooks: settings(mapping, 'the hooks themselves'),
      mcpServers: settings(z.union([bundle, z.record(text, server)]), 'servers that have a command, or a type and url'),
      lspServers: settings(z.record(text, languageServer), 'servers that have a command and extensionToLanguage'),
      userConfig: z.record(
        z.string().check(z.regex(/^[A-Za-z_]\w*$/)),
        option,
        'Name each option as a variable is named.',
      ),
      ...experimental,
      experimental: z.looseObject(optional(experimental), 'Give keys and values.'),
    }),
  );
}

const optional = (shape: Record<string, z.ZodMiniType>) =>
  Object.fromEntries(Object.entries(shape).map(([key, schema]) => [key, z.optional(schema)]));
