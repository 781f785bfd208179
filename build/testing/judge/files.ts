import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import type { Case } from '../cases/types.ts';
import { splitPath } from '../prepare.ts';
import type { Failure, Scene } from '../types.ts';
import { breach } from './text-rule.ts';

/** Judges `after`. A glob's files are judged as one text, in the order of their paths. */
export function judgeFiles({ after = {}, at }: Case, scene: Scene): Failure[] {
  return Object.entries(after).flatMap(([name, rule]) => {
    const [cwd, pattern] = splitPath(name, scene);
    const exact = fs.statSync(path.join(cwd, pattern), { throwIfNoEntry: false });
    const files = exact ? [pattern] : fg.sync(pattern, { cwd, dot: true, followSymbolicLinks: false }).sort();
    const failure = (text: string) => [{ ...at, text: `after: ${name} ${text}.` }];
    if (rule === false) return files.length ? failure(`should be absent, but there is ${files[0]}`) : [];
    if (!files.length) return failure('is missing');
    if (rule === true) return [];
    if (exact?.isDirectory()) return failure('is a folder');
    const broken = breach(rule, files.map((file) => fs.readFileSync(path.join(cwd, file), 'utf8')).join('\n'));
    return broken ? failure(broken) : [];
  });
}
