import fs from 'node:fs';
import path from 'node:path';
import { error, HookwrightError } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { prettyJson } from '../model/json.ts';
import type { SharedContext, SharedFile } from '../plan/types.ts';
import { decodeUtf8 } from '../source/text.ts';
import type { FileChange } from './change.ts';
import { areRecorded, entriesIn, fingerprintOf, plannedEntries } from './entries.ts';
import { builtVersions, judgeOldEntry } from './first-release.ts';
import { editJson, isJson, parseJsonObject } from './json-edit.ts';
import { type Lock, predatesEntries } from './lock.ts';
import type { OpenMerge } from './merge.ts';

const CONFLICT = /^<{7}( .*)?\r?\n[\s\S]*^>{7}( .*)?\r?$/m;
const HUNK = /^<{7}.*\r?\n([\s\S]*?)(?:^\|{7}.*\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7}.*(?:\r?\n|$)/gm;

/** What tells our entries from hand edits. */
export interface WriteHistory {
  /** The output's lock, and those of earlier output folders. */
  locks: Lock[];
  openMerge(): OpenMerge;
}

interface Update {
  /** Undefined for no file. */
  text?: string;
  /** The entries that it changes or drops. */
  replaced: JsonObject[];
}

/** The change, if any, that brings our entries in a shared file up to date. */
export function diffShared(
  projectDir: string,
  shared: SharedFile,
  options: Omit<SharedContext, 'wrote'>,
  history: WriteHistory,
): FileChange | undefined {
  const absolute = path.join(projectDir, shared.path);
  const before = fs.existsSync(absolute) ? fs.readFileSync(absolute) : undefined;
  const known = new Set([...plannedEntries(shared).map(fingerprintOf), ...recordsOf(shared, history.locks).flat()]);
  const context: SharedContext = { ...options, wrote: (entry) => known.has(fingerprintOf(entry)) };
  try {
    const text = before && decodeUtf8(before, shared.path);
    // If the file still parses, the conflict markers are inside a comment, and there is no conflict.
    const isConflicted = text !== undefined && CONFLICT.test(text) && !isJson(text);
    const { text: next, replaced } = isConflicted
      ? resolveConflict(text, shared, context)
      : updated(text, shared, context);
    if (next === text) return undefined;
    const hasLock = history.locks.some((lock) => lock.text);
    const { isEdited, doubts } = findEdits(projectDir, replaced, shared, history);
    const unedited = text === undefined ? 'missing' : next === undefined ? 'obsolete' : 'stale';
    return {
      path: shared.path,
      state: hasLock && isEdited ? 'edited' : unedited,
      step: 'marketplaces',
      shared: { replaced: replaced.map(fingerprintOf), unverified: !hasLock && replaced.length > 0, doubts },
      before,
      after: next === undefined ? undefined : Buffer.from(next),
    };
  } catch (cause) {
    if (!(cause instanceof HookwrightError)) throw cause;
    if (shared.wanted) context.diagnostics.push(...cause.diagnostics);
    return undefined;
  }
}

const recordsOf = (shared: SharedFile, locks: Lock[]): string[][] =>
  locks.flatMap(({ entries }) => entries.filter(({ file }) => file === shared.path).map((each) => each.fingerprints));

/** Whether any of these entries was edited by hand, and the values of which that cannot be known. */
function findEdits(
  projectDir: string,
  entries: JsonObject[],
  shared: SharedFile,
  history: WriteHistory,
): { isEdited: boolean; doubts: string[] } {
  const unknownTo = (locks: Lock[]) =>
    entries.filter((entry) => !areRecorded([fingerprintOf(entry)], recordsOf(shared, locks)));
  if (!unknownTo(history.locks).length) return { isEdited: false, doubts: [] };
  const locks = [...history.locks, ...history.openMerge().locks];
  const unknown = unknownTo(locks);
  if (!locks.some(predatesEntries)) return { isEdited: unknown.length > 0, doubts: [] };

  const [planned, versions] = [plannedEntries(shared), builtVersions(projectDir, locks)];
  const judgements = unknown.map((entry) => judgeOldEntry(entry, planned, versions));
  return {
    isEdited: judgements.some(({ isEdited }) => isEdited),
    doubts: [...new Set(judgements.flatMap(({ doubt }) => doubt ?? []))],
  };
}

function updated(text: string | undefined, shared: SharedFile, context: SharedContext): Update {
  const current = text === undefined ? undefined : parseJsonObject(text, shared.path);
  const wanted = shared.update(current, context);
  if (wanted && wanted === current) return { text, replaced: [] };
  const kept = new Set(entriesIn(shared, wanted).map(fingerprintOf));
  const replaced = entriesIn(shared, current).filter((entry) => !kept.has(fingerprintOf(entry)));
  return { text: wanted && rewritten(text, current, wanted), replaced };
}

function rewritten(text: string | undefined, current: JsonObject | undefined, wanted: JsonObject): string {
  const whole = prettyJson(wanted);
  if (!current || !text?.trim() || text === prettyJson(current)) return whole;
  // A round trip through JSON drops the keys whose value is undefined.
  return editJson(text, JSON.parse(JSON.stringify(current)), JSON.parse(whole));
}

/** A conflict is ours to settle if both sides come out the same once our entries are regenerated. */
function resolveConflict(text: string, shared: SharedFile, context: SharedContext): Update {
  const ours = updated(text.replace(HUNK, '$1'), shared, context);
  const theirs = updated(text.replace(HUNK, '$2'), shared, context);
  const [one, other] = [ours, theirs].map((side) => unordered(parseJsonObject(side.text ?? '', shared.path)));
  if (JSON.stringify(one) === JSON.stringify(other))
    return { text: ours.text, replaced: [...ours.replaced, ...theirs.replaced] };
  const message = "It has a merge conflict in entries that are not hookwright's.";
  throw new HookwrightError([
    error('bad-json', message, 'Resolve it, then run `hookwright generate`.', { file: shared.path }),
  ]);
}

/** The value with order removed, since the two sides of a merge list the same items in different orders. */
function unordered(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const items = Array.isArray(value)
    ? value.map(unordered)
    : Object.entries(value).map(([key, item]) => [key, unordered(item)]);
  return items.map((item) => JSON.stringify(item)).sort();
}
