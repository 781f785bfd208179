import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { structuredPatch } from 'diff';
import fg from 'fast-glob';
import picomatch from 'picomatch';
import { error, HookwrightError } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { asObject, isObject, prettyJson } from '../model/json.ts';
import { hashOf } from '../plan/hash.ts';
import { readText } from '../source/text.ts';
import { isInside, relativePath } from '../util/paths.ts';
import type { CaseStep } from './cases/types.ts';
import { type CaseVerdict, labelOf } from './judge/steps.ts';
import type { Played, Scene } from './types.ts';
import { withForwardSlashes } from './windows.ts';

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_TEXT_BYTES = 64 * 1024;
const DIFF_LINES = 20;
/** Git's files, transcripts, and what the dispatcher keeps for itself. */
const NOT_EFFECTS = [
  '**/.git/**',
  '**/{hookwright.log*,hookwright-*,python-path}',
  '**/hookwright/decisions.log',
  '**/hookwright-start-context/*',
];
const OWN_FOLDERS =
  /^~\/\.(?!local\/state).*\/(state|compacted(-project)?|claims|leaders|\.stop-feedback|context|transcripts\/\w+)\/[^/]+$|\{\{id\}\}(\/events)?\.jsonl$/;

/** By case, then by host. */
export type Goldens = Record<string, Record<string, JsonObject>>;

/** Relative to the project, as the case file's own path is. */
export const goldenPath = (caseFile: string): string => caseFile.replace(/\.ya?ml$/, '.golden.json');

export function readGoldens(dir: string, file: string): Goldens | undefined {
  if (!fs.existsSync(path.join(dir, file))) return undefined;
  const text = readText(path.join(dir, file), file, MAX_BYTES);
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value as Goldens;
  } catch {
    // Reported below.
  }
  const fix = 'Restore it, or remove it and run `hookwright test --update`.';
  throw new HookwrightError([error('bad-value', 'The golden file is not a JSON object.', fix, { file })]);
}

/** The files of the project and HOME. */
export function snapshot(scene: Scene): Map<string, string> {
  const list = (cwd: string, prefix: string) =>
    fg
      .sync('**', { cwd, dot: true, followSymbolicLinks: false, ignore: NOT_EFFECTS })
      .map((file): [string, string] => [prefix + file, asStored(fs.readFileSync(path.join(cwd, file)))]);
  return new Map([...list(scene.project, ''), ...list(scene.home, '~/')]);
}

/** Adds what a Write or Edit left to a snapshot, as golden results hold only what the hooks changed. */
export function noteToolWrite(
  files: Map<string, string>,
  { file, text }: NonNullable<Played['wrote']>,
  scene: Scene,
): void {
  const name = isInside(scene.home, file) ? `~/${relativePath(scene.home, file)}` : relativePath(scene.project, file);
  const isListed = !name.startsWith('../') && !picomatch.isMatch(name, NOT_EFFECTS, { dot: true });
  if (isListed) files.set(name, asStored(Buffer.from(text)));
}

const asStored = (bytes: Buffer) =>
  isUtf8(bytes) && bytes.length <= MAX_TEXT_BYTES ? bytes.toString() : `hash ${hashOf(bytes)}`;

/** What each step came to, and each file that changed (`null` if it went), with what differs between runs masked. */
export function recordGolden(
  steps: CaseStep[],
  { observations }: CaseVerdict,
  before: Map<string, string>,
  scene: Scene,
  root = '',
): JsonObject {
  const folders = { plugin: root, project: scene.project, home: scene.home, scratch: scene.root };
  const mask = (text: string) =>
    Object.entries(folders)
      .reduce(
        (masked, [name, folder]) => (folder ? masked.replaceAll(withForwardSlashes(folder), `{{${name}}}`) : masked),
        text,
      )
      .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, '{{id}}')
      .replace(/\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?/g, '{{time}}');

  const results = steps.flatMap((step, index) => {
    const held = Object.entries(observations[index] ?? {}).filter(([, value]) => value);
    if (step.sameTurn) held.push(['sameTurn', true]);
    return held.length || step.number ? [{ step: labelOf(step), ...Object.fromEntries(held) }] : [];
  });
  const after = snapshot(scene);
  const changed = [...new Set([...before.keys(), ...after.keys()])]
    .filter((file) => before.get(file) !== after.get(file) && !OWN_FOLDERS.test(mask(file)))
    .sort();
  const files = Object.fromEntries(changed.map((file) => [file, after.get(file) ?? null]));
  const portable = (_: string, value: unknown) => (typeof value === 'string' ? withForwardSlashes(value) : value);
  return JSON.parse(mask(JSON.stringify({ steps: results, files }, portable)));
}

/** Before a turn could go on after a refused stop, a tool call there began a new one. Such a result has no mark. */
export const marksSameTurn = ({ steps }: JsonObject): boolean => [steps].flat().some((each) => asObject(each).sameTurn);

/** Undefined if they are the same. */
export function goldenDiff(recorded: JsonObject, actual: JsonObject): string | undefined {
  const [was, is] = [prettyJson(recorded), prettyJson(actual)];
  if (was === is) return undefined;
  const lines = structuredPatch('', '', was, is, '', '', { context: 1, maxEditLength: 500 })?.hunks.flatMap(
    (hunk) => hunk.lines,
  );
  return (lines ?? [])
    .slice(0, DIFF_LINES)
    .map((line) => line.slice(0, 300))
    .join('\n');
}
