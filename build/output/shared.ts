import path from 'node:path';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { prettyJson } from '../model/json.ts';
import type { SharedContext, SharedFile } from '../plan/types.ts';
import type { Change } from './diff.ts';
import { editJson, parseJsonObject } from './json-edit.ts';
import { CONFLICT } from './lock.ts';

const HUNK = /^<{7}.*\r?\n([\s\S]*?)(?:^\|{7}.*\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7}.*(?:\r?\n|$)/gm;

/** The change, if any, that brings our entries in a shared file up to date. */
export function diffShared(projectDir: string, shared: SharedFile, context: SharedContext): Change | undefined {
  const absolute = path.join(projectDir, shared.path);
  const before = fs.existsSync(absolute) ? fs.readFileSync(absolute) : undefined;
  try {
    const text = before && decode(before, shared.path);
    const next =
      text !== undefined && CONFLICT.test(text)
        ? resolveConflict(text, shared, context)
        : updated(text, shared, context);
    if (next === text) return undefined;
    const state = text === undefined ? 'missing' : next === undefined ? 'obsolete' : 'stale';
    return {
      path: shared.path,
      state,
      step: 'marketplaces',
      shared: true,
      before,
      after: next === undefined ? undefined : Buffer.from(next),
    };
  } catch (cause) {
    if (!(cause instanceof HookwrightError)) throw cause;
    if (shared.wanted) context.diagnostics.push(...cause.diagnostics);
    return undefined;
  }
}

function decode(bytes: Buffer, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new HookwrightError([error('not-utf8', 'The file is not UTF-8 text.', 'Save it as UTF-8.', { file })]);
  }
}

function updated(text: string | undefined, shared: SharedFile, context: SharedContext): string | undefined {
  const current = text === undefined ? undefined : parseJsonObject(text, shared.path);
  const wanted = shared.update(current, context);
  if (wanted === undefined || wanted === current) return wanted && text;
  const whole = prettyJson(wanted);
  if (!current || !text?.trim() || text === prettyJson(current)) return whole;
  // Through JSON, as a key that is undefined is no key.
  return editJson(text, JSON.parse(JSON.stringify(current)), JSON.parse(whole));
}

/** A conflict is ours to settle if both sides come out the same once our entries are regenerated. */
function resolveConflict(text: string, shared: SharedFile, context: SharedContext): string | undefined {
  const [ours, theirs] = ['$1', '$2'].map((side) => updated(text.replace(HUNK, side), shared, context));
  const [one, other] = [ours, theirs].map((side = '') => unordered(parseJsonObject(side, shared.path)));
  if (JSON.stringify(one) === JSON.stringify(other)) return ours;
  const message = "It has a merge conflict in entries that are not hookwright's.";
  throw new HookwrightError([
    error('bad-json', message, 'Resolve it, then run `hookwright generate`.', { file: shared.path }),
  ]);
}

/** Each side keeps its own additions first. */
function unordered(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const items = Array.isArray(value)
    ? value.map(unordered)
    : Object.entries(value).map(([key, item]) => [key, unordered(item)]);
  return items.map((item) => JSON.stringify(item)).sort();
}
