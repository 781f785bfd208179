import { nextAsyncId } from './unfinished-work.ts';

// V8 compiles WebAssembly a second time, to optimise it, and Node waits for that before it says that no work is left.
// For a parser of a few megabytes that takes over a second, and the hook has answered long before.
const OPTIMISING = ['wasm-dynamic-tiering', 'wasm-tier-up'];

let isOptimising = true;

/** WebAssembly compiles on threads that Node does not number, so reaching for it takes a number instead. */
export function watchWebAssembly(): void {
  let value = Reflect.get(globalThis, 'WebAssembly');
  Object.defineProperty(globalThis, 'WebAssembly', {
    get() {
      nextAsyncId();
      setOptimising(false);
      return value;
    },
    set(replacement) {
      value = replacement;
    },
  });
}

/** It must be on again after each handler, as V8 takes cached code only under the flags that it was made with. */
export function setOptimising(wanted: boolean): void {
  if (wanted === isOptimising) return;
  isOptimising = wanted;
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  for (const flag of OPTIMISING) setFlagsFromString(`--${wanted ? '' : 'no-'}${flag}`);
}
