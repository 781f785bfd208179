import type { Worker } from 'node:worker_threads';
import { workerThreads } from './builtins.ts';

// The main thread's own timer gets this long to end the hook in the ordinary way.
const GRACE_MS = 250;

// Only another thread can stop code that spins after I/O. It ends the running script, not the process,
// so the hook's timer fires and the later hooks still run.
const SOURCE = `
const { parentPort, workerData: watched } = require('node:worker_threads');
parentPort.on('message', function wait({ id, ms }) {
  setTimeout(() => {
    if (Atomics.load(watched, 0) !== id) return;
    const session = new (require('node:inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.terminateExecution', () => {
      session.disconnect();
      wait({ id, ms: ${GRACE_MS} });
    });
  }, ms);
});`;

let worker: Worker | undefined;
let watched: Int32Array | undefined;
let lastId = 0;

/** Interrupts the main thread if it is still stuck after `ms`. Returns the function that calls it off. */
export function watch(ms: number): () => void {
  const flag = watched ?? new Int32Array(new SharedArrayBuffer(4));
  watched = flag;
  worker ??= new (workerThreads().Worker)(SOURCE, { eval: true, workerData: flag, stdout: true, stderr: true, env: {} })
    // A Node built without the inspector still has the ordinary timer.
    .on('error', () => {});
  Atomics.store(flag, 0, ++lastId);
  worker.postMessage({ id: lastId, ms: ms + GRACE_MS });
  return () => Atomics.store(flag, 0, 0);
}
