interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** `compute`, run once for each key. Give a WeakMap as `known` where the function outlives a build, as in a watch. */
export function memoize<Key, Value>(
  compute: (key: Key) => Value,
  known: Store<NoInfer<Key>, NoInfer<Value>> = new Map(),
): (key: Key) => Value {
  return (key) => {
    const value = known.get(key);
    if (value !== undefined || known.has(key)) return value as Value;
    const computed = compute(key);
    known.set(key, computed);
    return computed;
  };
}
