import { type Borrowing, FOR_THE_USER, START_ENTRY } from '../../adapter/borrowing.ts';

// Qwen Code keeps one extension of each name, so it never has such a build beside its own.
const AS_EXTENSION = {
  copies: ['plugin'],
  variables: ['QWEN_PROJECT_DIR'],
  replies: { SessionStart: { hookSpecificOutput: { additionalContext: FOR_THE_USER } } },
  entry: START_ENTRY,
} as const;

/** It installs Claude's plugins and Gemini's extensions, but sets neither host's variable for their folder. */
export const borrows: Borrowing[] = [
  { ...AS_EXTENSION, from: 'claude', mark: '"timestamp":' },
  { ...AS_EXTENSION, from: 'gemini', mark: '"permission_mode":' },
];
