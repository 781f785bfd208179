export const OPTION_TYPES = ['string', 'number', 'boolean', 'list'] as const;

export type OptionValue = string | number | boolean | string[];

/** One of the settings that a plugin offers its users. */
export interface OptionDef {
  type: (typeof OPTION_TYPES)[number];
  default?: OptionValue;
  description?: string;
  /** Its value is kept out of logs, traces and the hooks' texts. */
  secret?: boolean;
  /** A repository may set it, in `.agents/<plugin>.json`. */
  project?: boolean;
  /** A user cannot set it. */
  locked?: boolean;
}

export type Options = Record<string, OptionDef>;

export const OPTION_PREFIX = 'CLAUDE_PLUGIN_OPTION_';

/** The variable in which a script gets an option, as Claude spells it. */
export const optionVariable = (name: string): string => OPTION_PREFIX + name.toUpperCase().replace(/\W/g, '_');

/** A value as a variable holds it. Claude joins a list with commas. */
export const optionText = (value: OptionValue): string => String(value);

export function fitsOption({ type }: OptionDef, value: unknown): value is OptionValue {
  if (type === 'list') return Array.isArray(value) && value.every((item) => typeof item === 'string');
  return type === 'number' ? Number.isFinite(value) : typeof value === type;
}

/** Completes "must be …". */
export const EXPECTED_VALUE: Record<OptionDef['type'], string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  list: 'a list of texts',
};
