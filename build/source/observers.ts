import type { HookDef } from '../model/plugin.ts';
import { readCode } from './lint/code.ts';

// A guard must judge a call again once a later hook has rewritten it, and a hook that only takes note must not be told
// twice. To mistake a guard would lose its deny, so a hook counts as an observer only if all of its code is in sight,
// and has no way to refuse. Any other says so by `observe: true`.

const VERDICT = /\b(deny|ask|halt|block|continue|decision|behavior|permissionDecision)\b/;
/** A way to fail on purpose, to build a result out of sight, or to run other code. */
const UNSEEN_IN_HANDLER =
  /\b(throw|reject|assert|exit|child_process|eval|Function|config|raw|state|fetch|parse|assign|fromEntries|Reflect)\b|\]\s*[:=]|\b(from|import|require)\b[\s(]*(?!['"](node:|fs['"]|path['"]|os['"]|hookwright['"]))['"`$]|\b(import|require)\s*\(\s*[^'"\s]/;
/** A command that cannot decide: it only notes or prints, or sets a variable. */
const NOTING =
  /^(\w+=\S*\s*)*((cat|echo|printf|tee|date|mkdir|dirname|touch|jq|read|true|:)(\s.*)?|exit 0|set [-+]\w+( pipefail)?)?$/;

export function isObserver({ action, onError, required }: HookDef, files: Map<string, Buffer>): boolean {
  if (required) return false;
  const content = 'file' in action ? files.get(action.file) : undefined;
  const code = 'file' in action && content ? readCode(action.file, content) : undefined;
  if (action.kind === 'handler')
    return code !== undefined && !VERDICT.test(code.text) && !UNSEEN_IN_HANDLER.test(code.text);

  const line = action.kind === 'command' && !action.windows ? action.posix : code?.language === 'shell' && code.text;
  const isClaudes = 'dialect' in action ? !action.dialect : true;
  if (!line || onError === 'deny' || !isClaudes || VERDICT.test(line)) return false;
  return !mayPrint(line) && commandsIn(line).every((command) => NOTING.test(command));
}

/** What is printed could be an answer that another program wrote, so all of it must go to a file. */
function mayPrint(line: string): boolean {
  const toFile = line.replace(/2>>?\s*\S+|>&1|>>?\s*\/dev\/(stdout|fd\/1)/g, '');
  return toFile
    .split(/[\n;]|&&|\|\|/)
    .some((pipeline) => /^\s*(cat|jq|tee|echo|printf)\b[^>]*$|\btee\b[^>]*$/.test(pipeline));
}

/** Roughly: a separator inside quotes splits the line too, and the piece then passes for an unknown program. */
function commandsIn(line: string): string[] {
  const pieces = line.replaceAll('>&', '>').split(/[\n;&|`]|[$<>]\(/);
  return pieces.map((piece) =>
    piece
      .trim()
      .replace(/^(\w+)="$/, '$1=')
      .replace(/\)"?$/, ''),
  );
}
