import type { JsonObject } from '../model/hook.ts';
import { asObject, asText, isObject } from '../model/json.ts';
import { fitsOption, type OptionDef, type Options, optionVariable } from '../model/options.ts';
import { registryShape } from '../source/registry/schema.ts';

/** Claude's types that the registry has as text. They stay in Claude's manifest, where they choose the prompt. */
const PATH_TYPES = ['directory', 'file'];

/** Claude's `userConfig` as the registry's `options`, and what of it only Claude takes, such as `title` and `min`. */
export function optionsFor(userConfig: unknown): { options?: Options; rest?: unknown } {
  if (!isObject(userConfig)) return { rest: userConfig };
  const options: Options = {};
  const rest: JsonObject = {};
  for (const [name, written] of Object.entries(userConfig)) {
    const { option, extra } = optionFor(asObject(written));
    const isFree = Object.keys(options).every((other) => optionVariable(other) !== optionVariable(name));
    const isValid = isFree && registryShape.options.safeParse({ [name]: option }).success;
    if (isValid) options[name] = option;
    if (!isValid || Object.keys(extra).length) rest[name] = isValid ? extra : written;
  }
  return { options: orNothing(options), rest: orNothing(rest) };
}

export const orNothing = <T extends object>(value: T): T | undefined => (Object.keys(value).length ? value : undefined);

function optionFor({ type = 'string', multiple, sensitive, description, default: given, ...extra }: JsonObject) {
  const isPath = PATH_TYPES.includes(String(type));
  if (isPath) extra.type = type;
  const option = {
    type: multiple ? 'list' : isPath ? 'string' : type,
    description: asText(description) || undefined,
    secret: sensitive ? true : undefined,
  } as OptionDef;
  if (!sensitive && fitsOption(option, given)) option.default = given;
  else if (given !== undefined) extra.default = given;
  return { option, extra };
}
