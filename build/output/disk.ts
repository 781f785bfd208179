import path from 'node:path';
import fs from 'fs-extra';

export type Kind = 'file' | 'folder' | 'link';

/** Where a build keeps its turn and its half-written file. It exists only while one runs, or after one was killed. */
export const workDir = (out: string): string => `${out}/.hookwright-busy`;

/** What is in the output, by path, down through each of `roots`. Links are listed and never followed. */
export function listOutput(projectDir: string, out: string, roots: Iterable<string>): Map<string, Kind> {
  const wanted = new Set<string>();
  const whole = new Set(roots);
  for (const root of whole)
    for (let dir = root; dir !== out && dir !== '.'; dir = path.posix.dirname(dir)) wanted.add(dir);
  const found = new Map<string, Kind>();
  const visit = (dir: string, inRoot: boolean) => {
    for (const entry of fs.readdirSync(path.join(projectDir, dir), { withFileTypes: true })) {
      const file = `${dir}/${entry.name}`;
      found.set(file, entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'link');
      if (entry.isDirectory() && (inRoot || wanted.has(file))) visit(file, inRoot || whole.has(file));
    }
  };
  if (fs.existsSync(path.join(projectDir, out))) visit(out, false);
  return found;
}

/** The built plugin's folder that a path in the output lies in. */
export function rootOf(out: string, file: string): string | undefined {
  const root = /^(project\/)?[^/]+\/[^/]+(?=\/)/.exec(file.slice(out.length + 1))?.[0];
  return root && `${out}/${root}`;
}
