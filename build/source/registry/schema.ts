import * as z from 'zod/mini';
import { DIALECTS, HOST_NAMES } from '../../hosts/index.ts';
import { EVENT_NAMES } from '../../model/events.ts';
import { OPTION_TYPES } from '../../model/options.ts';

const about = <T extends z.ZodMiniType>(description: string, schema: T) =>
  z.optional(schema).check(z.describe(description));
const pattern = (regex: RegExp, fix: string) => z.string(fix).check(z.regex(regex, fix));

const text = z.string().check(z.minLength(1));
const texts = z.array(text);
const fields = z.record(z.string(), z.unknown());
const host = z.enum(HOST_NAMES);
const byHost = <T extends z.ZodMiniType>(value: T, names = HOST_NAMES) =>
  z.strictObject(
    Object.fromEntries(names.map((name) => [name, z.optional(value)])),
    `Use one of: ${names.join(', ')}.`,
  );
const sharedOrByHost = <T extends z.ZodMiniType>(value: T) => z.union([value, byHost(value, ['all', ...HOST_NAMES])]);
const globs = sharedOrByHost(texts);
const event = z.enum(EVENT_NAMES);
const variable = pattern(/^[A-Za-z_]\w*$/, 'Use letters, digits and underscores, and no digit first.');
const word = z.union([z.string(), z.number(), z.boolean()]);

const option = z.strictObject(
  {
    type: z.enum(OPTION_TYPES),
    default: z.optional(z.union([word, z.array(z.unknown())])),
    description: about('Shown where a host asks for the value.', text),
    secret: about("Keep the value out of logs, traces and the hooks' texts.", z.boolean()),
    project: about('A repository may set it, in .agents/<plugin>.json.', z.boolean()),
    locked: about('A user cannot set it.', z.boolean()),
  },
  'Use type, default, description, secret, project and locked.',
);
const server = z.strictObject({ entry: text, env: z.optional(z.record(variable, z.string())) }, 'Use entry and env.');

const name = pattern(/^[A-Za-z0-9][\w.-]*$/, 'Use letters, digits and hyphens.');
const version = pattern(/^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$/, 'Write a version such as 1.2.0.');
// A key of digits alone would change place in a JavaScript object, and hooks run in order.
export const id = pattern(
  /^(?!\d+$)[A-Za-z0-9][\w.-]{0,79}$/,
  'Use up to 80 letters, digits, hyphens, dots and underscores, and not digits alone.',
);

export const hookShape = {
  event: z
    .union([event, z.array(event).check(z.minLength(1))])
    .check(z.describe('A Claude Code event name, or a list of them.')),
  handler: about('A TypeScript or JavaScript module, bundled and run inside the dispatcher.', text),
  script: about("A program in any language that speaks Claude's protocol.", text),
  args: about('The arguments of a script or command. They may be given by host.', sharedOrByHost(z.array(word))),
  env: about('Variables for a script or command. They may be given by host.', sharedOrByHost(z.record(variable, word))),
  dialect: about('The host whose protocol a script or command was written for.', z.enum(DIALECTS)),
  interpreter: about(
    'The program, with its arguments, that runs the script, where not its shebang or extension.',
    z.union([text, texts.check(z.minLength(1))]),
  ),
  command: about(
    "A shell line that speaks Claude's protocol.",
    z.union([text, z.strictObject({ posix: z.optional(text), windows: z.optional(text) }, 'Use posix and windows.')]),
  ),
  context: about('Fixed text for the model.', text),
  contextFile: about('A file of fixed text for the model.', text),
  deny: about('Refuse, with this reason.', text),
  ask: about('Have the user confirm the call, with this reason.', text),
  if: about(
    "The hook runs only for a call that one of these matches. Each is one of Claude's permission rules, such as Bash(git push *).",
    z.union([text, texts.check(z.minLength(1))]),
  ),
  matcher: about("Which tools, sources or types the hook is for, in Claude's syntax.", z.string()),
  contains: about(
    'The hook runs only if the tool input or prompt holds one of these.',
    z.union([text, texts.check(z.minLength(1))]),
  ),
  timeout: about('500ms, 20s, 2m, or a number of seconds. The default is 30s.', z.union([z.string(), z.number()])),
  onError: about('What a crash, timeout or invalid result means.', z.enum(['continue', 'deny'])),
  required: about('Deny when the hook cannot run, as with no Node, and ignore HOOKWRIGHT_DISABLE.', z.boolean()),
  background: about('Run detached. The result is only logged.', z.boolean()),
  observe: about('It decides nothing, so it is not run again when a later hook rewrites the call.', z.boolean()),
  maxStops: about(
    'The most stops in a row that it may refuse. The default is 8.',
    z.int().check(z.gte(1, 'Give 1 or more.')),
  ),
  skip: about('Hosts that the hook is deliberately not on, each with its reason.', byHost(text)),
  needs: about('Result or input keys that every host must deliver.', texts),
  scope: about(
    "Shipped in the plugin, wired into this repository's own settings, or both.",
    z.enum(['plugin', 'project', 'both']),
  ),
  native: about("Extra fields for the hook's own manifest entry, by host.", byHost(fields)),
  statusMessage: about('Shown while the hook runs, where the host can.', text),
  description: about('A note for readers of the registry.', z.string()),
};

export const registryShape = {
  $schema: z.optional(z.string()),
  name: name.check(z.describe("The plugin's name. In the root registry it also names the marketplace.")),
  marketplace: about("The marketplace's name, if not `name`.", name),
  version: about('Required, unless inherited from the root registry.', version),
  description: z.optional(z.string()),
  author: z.optional(
    z.union([
      text,
      z.strictObject({ name: text, email: z.optional(text), url: z.optional(text) }, 'Use name, email and url.'),
    ]),
  ),
  homepage: z.optional(text),
  repository: z.optional(text),
  license: z.optional(text),
  keywords: z.optional(texts),
  hosts: about('The hosts to build for.', z.array(host).check(z.minLength(1))),
  root: about("The plugin's files, if not beside the registry.", text),
  out: about('The output folder, relative to the project. The default is dist.', text),
  libs: about('Shared folders, which appear as lib/<name> to imports and in the output.', z.record(id, text)),
  branches: about('Commit each built plugin to a branch of its own, in place of the output folder.', z.boolean()),
  files: about('Globs of the only files to ship, beside what hooks and components need.', texts),
  include: about('Globs of files to ship that are left out by default.', globs),
  exclude: about('Globs of files not to ship.', globs),
  config: about('Defaults for ctx.config.', fields),
  options: about(
    'Checked settings for users, which arrive in ctx.config.',
    z.record(pattern(/^[A-Za-z_][\w-]*$/, 'Use letters, digits, hyphens and underscores, and no digit first.'), option),
  ),
  mcp: about('MCP servers in TypeScript or JavaScript, to bundle and wire on each host.', z.record(id, server)),
  maxToolHooks: about(
    'The most hooks that may ship on per-tool-call events.',
    z.int().check(z.gte(0, 'Give 0 or more.')),
  ),
  manifest: about("Extra fields for each host's own manifest.", byHost(fields)),
  projectSettings: about('The file that project-scope hooks are wired into, by host.', byHost(text)),
  plugins: about('The folders of the plugins in a workspace, each with its own registry.yaml.', texts),
  hooks: about('The hooks by id, in the order that they run.', fields),
};

/** The schema that editors use. The build parses hooks one by one instead, to report all their errors. */
export function registryJsonSchema(): object {
  const schema = z.strictObject({ ...registryShape, hooks: z.optional(z.record(id, z.strictObject(hookShape))) });
  return { title: 'hookwright registry', ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }) };
}
