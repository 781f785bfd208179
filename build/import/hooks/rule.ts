import type { Diagnostic } from '../../model/diagnostic.ts';
import { isDead, parseRule, toolOf } from '../../source/rules/parse.ts';
import { checkNativeRule } from '../../source/rules/read.ts';
import type { Handler } from './handlers.ts';

export interface ImportedRule {
  /** The registry's keys for the same calls. Absent if only Claude can evaluate the rule. */
  keys?: { if: string; matcher?: string };
  /** Why Claude never ran the hook. */
  dead?: string;
}

/** The registry's form of a handler's `if`. A dead rule is not corrected, as that would switch a hook on. */
export function importRule({ event, matcher, fields, at }: Handler, diagnostics: Diagnostic[]): ImportedRule {
  const fault = checkNativeRule(fields.if, { event, matcher }, () => at('if')).find(
    ({ severity }) => severity === 'error',
  );
  if (fault) {
    diagnostics.push({ ...fault, severity: 'warning' });
    return { dead: fault.message };
  }
  const rule = parseRule(String(fields.if));
  if (isDead(rule)) return {};
  if (rule.kind === 'tool') return { keys: { matcher, if: rule.text } };
  // Claude tries a rule only on the tool that it names, where our path rules see other tools too.
  return { keys: { matcher: toolOf(rule), if: rule.text } };
}
