// Starts each command that it is sent, and answers with its output and wall time. Node starts a process by copying
// itself, so this runs apart from the benchmark, whose size would otherwise be part of every figure.
import { spawnSync } from 'node:child_process';

process.on('message', (request) => {
  const { program, args, options } = /** @type {import('./measure.ts').Request} */ (request);
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8', maxBuffer: 1 << 28 });
  process.send?.({ ms: performance.now() - start, status, stdout, stderr });
});
