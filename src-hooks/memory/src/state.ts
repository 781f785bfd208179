import type { HookState } from 'hookwright';

/** The session's lists of paths: project files written, notes now in the context, and notes awaiting reflection. */
type List = 'touched' | 'shown' | 'recalled';

export function remember(state: HookState, list: List, paths: string[]): void {
  state.update<string[]>(list, (known = []) => [...new Set([...known, ...paths])]);
}

export function forget(state: HookState, list: List, paths: string[]): void {
  const done = new Set(paths);
  state.update<string[]>(list, (known = []) => known.filter((path) => !done.has(path)));
}
