import type { HookState } from 'hookwright';

/**
 * The session's lists. `touched` has the project's files that were written, `shown` the passages of notes that are
 * now in the model's context, and `recalled` the notes whose use has not been checked yet.
 */
type List = 'touched' | 'shown' | 'recalled';
/** Under one key, so that a prompt changes two lists with one write. */
type Lists = Partial<Record<List, string[]>>;

export function listed(state: HookState, list: List): string[] {
  return state.get<Lists>('lists')?.[list] ?? [];
}

export function remember(state: HookState, additions: Lists): void {
  state.update<Lists>('lists', (known = {}) => {
    for (const [list, added] of Object.entries(additions) as [List, string[]][]) {
      known[list] = [...new Set([...(known[list] ?? []), ...added])];
    }
    return known;
  });
}

export function forget(state: HookState, list: List, paths: string[]): void {
  const done = new Set(paths);
  state.update<Lists>('lists', (known = {}) => ({ ...known, [list]: known[list]?.filter((path) => !done.has(path)) }));
}
