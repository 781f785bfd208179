/** One rule of a hook's `if`, as the build compiled it. */
export type Rule = CommandRule | PathRule | FieldRule | ToolRule;

interface WrittenRule {
  /** As the author wrote it. */
  text: string;
  /** A matcher for the tools whose calls it can match. */
  tools: string;
}

/** `Bash(git *push*)`. */
export type CommandRule = WrittenRule & {
  kind: 'command';
  /** A bare program and its words, with `*` for any text. A final ` *` also stands for no more words. */
  pattern: string;
  /** Set for `PowerShell(…)`, which is only for calls in that language. */
  shell?: 'powershell';
};

/** `Read(./.env)`, or `Write(…)` and `Edit(…)`, which both stand for any change to a file. */
export type PathRule = WrittenRule & {
  kind: 'path';
  access: 'read' | 'change';
  /** The folder that the pattern starts from. */
  base: 'root' | 'home' | 'project' | 'cwd';
  /** The glob, from `base`. */
  pattern: string;
  /** The same as a regex, for a path that is relative to `base` and has forward slashes. */
  regex: string;
};

/** `WebFetch(domain:example.com)` or `Agent(Explore)`: one field of the tool's input. */
export type FieldRule = WrittenRule & {
  kind: 'field';
  /** For `url`, the regex is for the host's name. */
  field: 'url' | 'subagent_type' | 'skill';
  /** With `*` for any text. */
  pattern: string;
  regex: string;
};

/** `Bash` or `mcp__db`: every call of these tools. */
type ToolRule = WrittenRule & {
  kind: 'tool';
};

/** The file beside the dispatcher that evaluates rules, and is `hookwright/guard` to handlers. It ships only if used. */
export const RULES_FILE = 'rules.cjs';
/** The `code` of what a handler's bundle throws if it cannot load that file, which is no fault of the hook's. */
export const DAMAGED_INSTALL = 'HOOKWRIGHT_DAMAGED_INSTALL';

/** The folders that a path rule can start from, beside the call's own. */
export interface RuleContext {
  projectDir: string;
  /** Where the session was started. */
  launchDir: string;
  /** The hook has code, which can judge for itself a word that is not known until the line runs. */
  hasCode: boolean;
}
