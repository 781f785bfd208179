import type { HookState } from 'hookwright';

/** The session's lists of paths: project files written, notes now in the context, and notes awaiting reflection. */
type List = 'touched' | 'shown' | 'recalled';
/** Under one key, so that a prompt changes two lists with one write. */
type Lists = Partial<Record<List, string[]>>;

export function listed(state: HookState, list: List): string[] {
  return state.get<Lists>('lists')?.[list] ?? [];
}

export function remember(state: HookState, lists: List[], paths: string[]): void {
  state.update<Lists>('lists', (known = {}) => {
    for (const list of lists) known[list] = [...new Set([...(known[list] ?? []), ...paths])];
    return known;
  });
}

export function forget(state: HookState, list: List, paths: string[]): void {
  const done = new Set(paths);
  state.update<Lists>('lists', (known = {}) => ({ ...known, [list]: known[list]?.filter((path) => !done.has(path)) }));
}
