/** What `commands` and `paths` read of a hook's input. The input of any event will do. */
export interface GuardInput {
  cwd?: string;
  hook_event_name?: string;
  tool_name?: string;
  tool_input?: unknown;
  /** The language of a `Bash` call. The default is `posix`. */
  shell?: 'posix' | 'powershell';
  prompt?: string;
}

/** One program that a call would run. A wrapper such as `sudo` is one, and the command that it runs is the next. */
export interface Command {
  /** The bare name: `git` for `/usr/bin/git`. */
  program: string;
  /** The words after it, with their quoting removed. A part that cannot be known stays as written, such as `$1`. */
  args: string[];
  /** The absolute folder that it runs in. */
  cwd: string;
  redirects: Redirect[];
  /** A word or the folder cannot be known before the line runs, or the line did not parse. */
  dynamic: boolean;
}

/** A file that the shell opens for a command. Here-documents and copies such as `2>&1` open none. */
export interface Redirect {
  /** Such as `>`, `>>` or `<`, without the descriptor's number. */
  operator: string;
  /** The file's absolute path. */
  path: string;
}

export type Access = 'read' | 'write' | 'delete';

export interface PathAccess {
  /** Absolute. On Windows it has the form `C:/folder/file`, as every path here does. */
  path: string;
  access: Access;
}
