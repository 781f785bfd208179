// Claude's conventions for scripts, which the importer, the launchers and the dispatcher all follow.
import type { EventName } from './events.ts';

/** The placeholders that are filled in in a hook's arguments and variables. */
export const PLACEHOLDER = /\$\{(CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA|CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_OPTION_\w+)\}/g;

/** On these events, what a script prints goes to the model even if it is not JSON. */
export const PLAIN_TEXT_IS_CONTEXT: EventName[] = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];

export const isPython = (program: string): boolean => /(^|\/)(py|python[\d.]*)$/.test(program);

/** A shell line that is given arguments has them at its end, unless it says where they go. */
export const takingArguments = (line: string): string => (/\$\{?[1-9@*]/.test(line) ? line : `${line.trimEnd()} "$@"`);
