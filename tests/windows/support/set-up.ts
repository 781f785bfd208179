// Installs the stand-in before the suite starts. `.ci/run` runs this file by itself, beside its other steps.
import { fileURLToPath } from 'node:url';
import { installWindows, windowsProblem } from './wine.ts';

export async function setup() {
  const problem = await windowsProblem();
  if (problem && process.env.CI === 'true') throw new Error(problem);
  if (problem) process.stderr.write(`\nSKIPPING EVERY WINDOWS TEST. ${problem}\n\n`);
  else await installWindows();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await setup();
