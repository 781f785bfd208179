export interface ResultInfo {
  type: 'string' | 'boolean' | 'object';
  /**
   * How the values of several hooks become one.
   * - `join`: each different text once, with this between them.
   * - `chain`: each hook gets the value that the one before it left.
   * - `assign`: key by key. A later hook's value wins, but lists are joined.
   * - `approval`: it holds if every part of the call got it from some hook, and no later hook rewrote that part.
   */
  merge: { join: string } | 'chain' | 'assign' | 'approval';
  /** Set on a key that keeps the event from simply going ahead. Its text is the reason. */
  verdict?: 'refuses' | 'asks';
  /** The key is left out of a reply that has any of these. */
  yieldsTo?: readonly string[];
  /** Who gets the text, where the key is nothing but text for someone. */
  reaches?: 'model' | 'user' | 'terminal';
  /** The field of Claude's answer that holds the value as it is, if one does. */
  claudeField?: string;
  /** What a case calls the key, where it expects a yes or a no. Otherwise a case expects the value, by the key's name. */
  caseFlag?: string;
}

// Each doc comment is the key's description, both in editors and in docs/handlers.md.
/** What a hook can return. An event carries only the keys that it names in `EVENTS`. */
export const RESULTS = {
  /** Text for the model. Not on Stop, where it would force a turn. */
  context: { type: 'string', merge: { join: '\n\n' }, reaches: 'model', claudeField: 'additionalContext' },
  /** Text for the user. */
  message: { type: 'string', merge: { join: '\n' }, reaches: 'user', claudeField: 'systemMessage' },
  /**
   * Refuses the tool call, prompt or stop, with this reason. After a tool has run, it reaches the model as feedback and
   * the tool's output is kept.
   */
  deny: { type: 'string', merge: { join: '\n' }, verdict: 'refuses', caseFlag: 'denied' },
  /** Asks the user. Where a host cannot, it denies with the reason. */
  ask: { type: 'string', merge: { join: '\n' }, verdict: 'asks', yieldsTo: ['deny', 'halt'], caseFlag: 'asked' },
  /** `true` skips the permission prompt. Never implied. */
  allow: { type: 'boolean', merge: 'approval', yieldsTo: ['deny', 'halt', 'ask'], caseFlag: 'allowed' },
  /** Fields merged into the tool's input. On PermissionRequest it takes effect only with `allow`. */
  input: { type: 'object', merge: 'chain', yieldsTo: ['deny', 'halt'], claudeField: 'updatedInput' },
  /** Replaces the text that the model gets from a tool. The hooks after this one see the new text. */
  output: { type: 'string', merge: 'chain' },
  /** Variables for the agent's later shell commands. */
  env: { type: 'object', merge: 'assign' },
  /** The fields that only Claude takes in this event's answer, such as `sessionTitle` or `watchPaths`. */
  answer: { type: 'object', merge: 'assign' },
  /** Ends the turn with this reason, and refuses a pending tool call. */
  halt: { type: 'string', merge: { join: '\n' }, verdict: 'refuses', caseFlag: 'halted' },
  /** A terminal notification: BEL, or OSC 0, 1, 2, 9, 99 or 777. */
  terminal: { type: 'string', merge: { join: '' }, reaches: 'terminal', claudeField: 'terminalSequence' },
} as const satisfies Record<string, ResultInfo>;

export type ResultKey = keyof typeof RESULTS;
export const RESULT_KEYS = Object.keys(RESULTS) as ResultKey[];

/** The keys whose row has this column. */
export type ResultKeyWith<Column extends keyof ResultInfo> = {
  [Key in ResultKey]: Column extends keyof (typeof RESULTS)[Key] ? Key : never;
}[ResultKey];

export const resultInfo = (key: ResultKey): ResultInfo => RESULTS[key];
export const isResultKey = (key: string): key is ResultKey => Object.hasOwn(RESULTS, key);

export const resultKeysWith = <Column extends keyof ResultInfo>(column: Column): ResultKeyWith<Column>[] =>
  RESULT_KEYS.filter((key) => column in RESULTS[key]) as ResultKeyWith<Column>[];

const REFUSING_KEYS = RESULT_KEYS.filter((key) => resultInfo(key).verdict === 'refuses');

/** Whether a result refuses the event, so that no later guard need run. */
export const refuses = (result: Partial<Record<ResultKey, unknown>>): boolean =>
  REFUSING_KEYS.some((key) => result[key] !== undefined);
