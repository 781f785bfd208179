import type { AnyInput } from '../../model/protocol.ts';
import { RULES_FILE, type Rule, type RuleContext } from '../../model/rule.ts';
import { describe, FILES_DAMAGED, type HookCall, type HookOutcome } from './outcome.ts';
import { projectDirOf } from './project.ts';
import type { DispatchSession } from './session.ts';

interface Evaluator {
  matchesAnyRule(rules: Rule[], input: AnyInput, context: RuleContext): boolean;
}

/** Undefined if the hook's `if` matches the call. Otherwise, the outcome that stands in for running the hook. */
export function ruledOut({ loader, launchDir }: DispatchSession, { hook, input }: HookCall): HookOutcome | undefined {
  let evaluator: Evaluator;
  try {
    evaluator = loader.share(RULES_FILE) as Evaluator;
  } catch {
    return FILES_DAMAGED;
  }
  const context: RuleContext = {
    launchDir,
    hasCode: !('text' in hook.action),
    get projectDir() {
      return projectDirOf(launchDir, input.cwd);
    },
  };
  try {
    return evaluator.matchesAnyRule(hook.rules ?? [], input, context) ? undefined : {};
  } catch (cause) {
    return { error: `its \`if\` could not be evaluated: ${describe(cause)}` };
  }
}
