import type { EventName } from './events.ts';

export interface AnswerValues {
  string: string;
  boolean: boolean;
  object: Record<string, unknown>;
  paths: string[];
  list: unknown[];
  action: 'accept' | 'decline' | 'cancel';
}

const WATCH = { watchPaths: 'paths' } as const;
const ELICITED = { action: 'action', content: 'object' } as const;

/** The fields of result `answer`, by event. They are Claude's, and mean what its hook reference says. */
export const ANSWERS = {
  SessionStart: { initialUserMessage: 'string', sessionTitle: 'string', reloadSkills: 'boolean', ...WATCH },
  UserPromptSubmit: { sessionTitle: 'string', suppressOriginalPrompt: 'boolean' },
  UserPromptExpansion: { suppressOriginalPrompt: 'boolean' },
  PermissionRequest: { updatedPermissions: 'list' },
  PermissionDenied: { retry: 'boolean' },
  PostToolUse: { classifierContext: 'string' },
  MessageDisplay: { displayContent: 'string' },
  Elicitation: ELICITED,
  ElicitationResult: ELICITED,
  WorktreeCreate: { worktreePath: 'string' },
  CwdChanged: WATCH,
  FileChanged: WATCH,
} as const satisfies Partial<Record<EventName, Record<string, keyof AnswerValues>>>;

export const answerFields = (event: EventName): Record<string, keyof AnswerValues> =>
  ANSWERS[event as keyof typeof ANSWERS] ?? {};

export function fitsAnswer(kind: keyof AnswerValues, value: unknown): boolean {
  if (kind === 'action') return ['accept', 'decline', 'cancel'].includes(value as string);
  if (kind === 'paths') return Array.isArray(value) && value.every((item) => typeof item === 'string');
  return Array.isArray(value) ? kind === 'list' : value !== null && typeof value === kind;
}
