/**
 * One value for all hookwright plugins in the host's process, which also outlives a reload of the extensions. Plugins
 * built by different releases meet here, so a value whose shape changes needs a new name.
 */
export function shared<Value>(name: string, create: () => Value): Value {
  const all = globalThis as Record<symbol, Value | undefined>;
  const key = Symbol.for(`hookwright.${name}`);
  all[key] ??= create();
  return all[key];
}

/** Whether this is the first call with this name while the host passes `event` from one extension to the next. */
export function isFirst(name: string, event: object): boolean {
  const byEvent = shared('claims', () => new WeakMap<object, Set<string>>());
  const names = byEvent.get(event) ?? new Set();
  if (names.has(name)) return false;
  byEvent.set(event, names.add(name));
  return true;
}
