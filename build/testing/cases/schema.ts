import * as z from 'zod/mini';
import { HOST_NAMES } from '../../hosts/index.ts';
import { EVENT_NAMES } from '../../model/events.ts';
import { RESULTS, type ResultKey, type ResultKeyWith, resultKeysWith } from '../../model/results.ts';

const about = <T extends z.ZodMiniType>(description: string, schema: T) =>
  z.optional(schema).check(z.describe(description));

const text = z.string().check(z.minLength(1));
const texts = z.union([text, z.array(text)]);
const fields = z.record(z.string(), z.unknown());
const scalar = z.union([z.string(), z.number(), z.boolean()]);

const textRules = {
  contains: about('Each of these is in the text.', texts),
  lacks: about('None of these is in the text.', texts),
  matches: about('A regular expression that the text matches.', text),
  equals: about('The whole text.', z.string()),
  maxLength: about('The most characters that it may have.', z.int().check(z.gte(0, 'Give 0 or more.'))),
};

/** `true` is any text, `false` is none, and a string or a list is short for `contains`. */
const textRule = z.union([
  z.boolean(),
  text,
  z.array(text),
  z.strictObject(textRules, `Use ${Object.keys(textRules).join(', ')}.`),
]);
export type TextRule = z.output<typeof textRule>;

/** The result keys that a case expects as a yes or a no, by the case's name for each. */
export const FLAGS = resultKeysWith('caseFlag').map((key) => RESULTS[key].caseFlag);
export type Flag = (typeof FLAGS)[number];

/** Every result key must have its expectation here, but for `answer`, whose effects are all inside Claude. */
type ResultExpectations = Record<Flag | Exclude<ResultKey, ResultKeyWith<'caseFlag'> | 'answer'>, z.ZodMiniType>;

export const expectShape = {
  denied: about('Whether the tool call, prompt or stop was refused.', z.boolean()),
  asked: about('Whether a hook had the user asked. A host that cannot ask refuses instead.', z.boolean()),
  allowed: about('Whether a hook skipped the permission prompt.', z.boolean()),
  halted: about('Whether a hook ended the turn.', z.boolean()),
  reason: about('The reason for a refusal, question or halt, or feedback on a tool that ran.', textRule),
  context: about('What the hooks told the model.', textRule),
  message: about('What the hooks told the user.', textRule),
  terminal: about('The terminal notification.', textRule),
  input: about("Fields of the tool's input after any rewrite.", fields),
  output: about("The text that the model gets from the tool, with the host's own words around it.", textRule),
  env: about("After a start: variables that the agent's shell commands get.", z.record(text, scalar)),
  fired: about('Hooks that ran.', texts),
  silent: about('Hooks that did not run.', texts),
  error: about("A hook's crash or timeout. Without this key, one fails the case.", textRule),
} satisfies ResultExpectations & Record<'reason' | 'fired' | 'silent' | 'error', z.ZodMiniType>;

export const stepShape = {
  start: about('The session starts, or starts over.', z.enum(['startup', 'resume', 'clear', 'compact'])),
  prompt: about('The user sends this prompt.', text),
  tool: about("The model calls this tool, by Claude's name for it.", text),
  stop: about('The model ends its turn: `true`, or its last words.', z.union([z.literal(true), text])),
  end: about('The session ends.', z.literal(true)),
  event: about('Any other event, with `input` as its fields.', z.enum(EVENT_NAMES)),
  input: about("The tool's input or the event's fields, under Claude's keys.", fields),
  output: about('What the tool prints, where it does not really run.', z.string()),
  fails: about('The tool fails, where it does not really run.', z.boolean()),
  expect: about('What must come of this step.', fields),
};

export const settingShape = {
  files: about('Starting files by path: in the project, or in HOME after `~/`.', z.record(text, z.string())),
  programs: about('Stand-ins on PATH, by name: a shell script, or any script with a shebang.', z.record(text, text)),
  env: about('Environment variables.', z.record(text, scalar)),
  config: about("The user's config.json for the plugin.", fields),
  options: about("Values of the plugin's options, by name.", fields),
  setup: about('Shell lines, run in the project once the files are there.', text),
  permissions: about('With `ask`, tools need permission, which the user refuses.', z.enum(['granted', 'ask'])),
  skip: about(
    'Hosts that the case is not for, each with its reason.',
    z.strictObject(
      Object.fromEntries(HOST_NAMES.map((name) => [name, z.optional(text)])),
      `Use one of: ${HOST_NAMES.join(', ')}.`,
    ),
  ),
  only: about('The one command that runs the case.', z.enum(['test', 'verify'])),
  golden: about('`false` keeps the case out of golden files.', z.boolean()),
};

export const caseShape = {
  ...settingShape,
  steps: z.array(z.unknown()).check(z.minLength(1), z.describe('What happens, in order.')),
  after: about('Files once the session is over, by path or glob. `false` means absent.', z.record(text, textRule)),
};

export const fileShape = {
  $schema: z.optional(z.string()),
  defaults: about('Settings for every case of this file.', fields),
  cases: fields.check(z.describe('The cases by name.')),
};

/** The schema that editors use. The loader parses level by level instead, to report every error. */
export function casesJsonSchema(): object {
  const step = z.strictObject({ ...stepShape, expect: z.optional(z.strictObject(expectShape)) });
  const schema = z.strictObject({
    ...fileShape,
    defaults: z.optional(z.strictObject(settingShape)),
    cases: z.record(text, z.strictObject({ ...caseShape, steps: z.array(step).check(z.minLength(1)) })),
  });
  return { title: 'hookwright cases', ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input', reused: 'ref' }) };
}
