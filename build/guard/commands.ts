import { readPosix, readUncalledFunctions } from './posix/walk.ts';
import { readPowerShell } from './powershell.ts';
import {
  afford,
  BUDGET,
  dropRepeats,
  type Invocation,
  ITEM_COST,
  type Language,
  MAX_DEPTH,
  MAX_INHERITED_REDIRECTS,
  MAX_STEPS,
  markDynamic,
  type Place,
  type Reading,
  record,
} from './reading.ts';
import { readRoughly } from './rough.ts';
import { absolutePath, firstScope } from './scope.ts';
import { forGuards, resolvePath } from './spelling.ts';
import type { Command, GuardInput } from './types.ts';
import type { Word } from './word.ts';

/**
 * Each program that the call would run, in order, on every branch. Empty for a tool that runs nothing.
 *
 * @example
 * if (commands(input).some(({ program }) => program === 'terraform')) return { ask: 'This runs Terraform.' };
 */
export function commands(input: GuardInput): Command[] {
  return invocations(input)
    .filter(({ program, dynamic, redirects }) => program || (dynamic && !redirects.length))
    .map(({ program, args, cwd, redirects, dynamic }) => ({
      program,
      args: args.map(({ text }) => text),
      cwd: forGuards(cwd),
      redirects: redirects.map((each) => ({
        operator: each.operator,
        path: forGuards(absolutePath(each.cwd, each.target.text)),
      })),
      dynamic,
    }));
}

export function invocations(input: GuardInput): Invocation[] {
  const language = languageOf(input);
  const line = (input.tool_input as { command?: unknown } | undefined)?.command;
  if (!language || typeof line !== 'string') return [];
  const reading: Reading = {
    found: [],
    budget: BUDGET,
    steps: MAX_STEPS,
    depth: 0,
    isIncomplete: false,
    uncalled: new Map(),
    calling: new Set(),
    readScript,
  };
  const place = { reading, scope: firstScope(resolvePath(input.cwd ?? '.')), redirects: [] };
  read(language, line, place, true);
  return reading.found;
}

/** A hook that names PowerShell or Monitor in its matcher gets the call by that name, and not as `Bash`. */
export function languageOf({ tool_name, shell }: GuardInput): Language | undefined {
  if (tool_name === 'PowerShell') return 'powershell';
  return tool_name === 'Bash' || tool_name === 'Monitor' ? (shell ?? 'posix') : undefined;
}

function readScript(language: Language, script: Word, outer: Place): void {
  const { reading } = outer;
  const place = { ...outer, redirects: outer.redirects.slice(-MAX_INHERITED_REDIRECTS) };
  const first = reading.found.length;
  reading.depth++;
  if (reading.steps > 0 && reading.depth < MAX_DEPTH && afford(reading, script.text.length * 2 + ITEM_COST))
    read(language, script.text, place);
  else readRoughly(script.text, place);
  reading.depth--;
  if (script.dynamic) markDynamic(reading, first);
}

function read(language: Language, script: string, place: Place, isWholeLine = false): void {
  const { reading } = place;
  const { depth, isIncomplete, found } = reading;
  const first = found.length;
  // Shells drop a NUL.
  const text = script.replaceAll('\0', '');
  reading.isIncomplete = false;
  try {
    if (language === 'posix') readPosix(text, place);
    else readPowerShell(text, place);
    if (isWholeLine) readUncalledFunctions(place);
  } catch (error) {
    // Some nesting overflows the parser's stack before any limit of ours is reached.
    if (!(error instanceof RangeError)) throw error;
    reading.depth = depth;
    reading.isIncomplete = true;
  }
  if (reading.isIncomplete) {
    markDynamic(reading, first);
    const second = found.length;
    readRoughly(text, place);
    if (afford(reading, text.length * 10)) dropRepeats(reading, first, second);
    if (!found.slice(first).some(({ program }) => program)) record({ ...place, redirects: [] }, '', [], true);
  }
  reading.isIncomplete = isIncomplete;
}
