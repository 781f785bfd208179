import type { Host } from '../../adapter/types.ts';
import { eventInfo, isToolEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { matcherNames, matches } from '../../model/matcher.ts';
import type { HookDef } from '../../model/plugin.ts';
import type { Rule } from '../../model/rule.ts';
import { isMatchedBy, type RuleSample, sampleFor } from './rule-samples.ts';
import { type Case, type CaseStep, NEVER_ASKED, step } from './types.ts';

/** A harmless step that one hook is due on, and what it needs. */
export interface Trigger extends Pick<Case, 'files' | 'permissions'> {
  step: CaseStep;
  /** A step without which the host would refuse it. */
  before?: CaseStep;
}

const TOOLS = ['Bash', 'Write', 'Edit', 'Read', 'Glob', 'Grep', 'Agent', 'WebFetch', 'WebSearch'];

/** Derived from the hook's event, matcher, `if` and `contains`, the easiest for a real host first. */
export function triggersFor(hook: HookDef, host: Host): Trigger[] {
  const { event, contains } = hook;
  if (event === 'UserPromptSubmit') return [{ step: step('prompt', contains ? `Sample: ${contains[0]}` : 'go') }];
  if (event === 'Stop') return [{ step: step('stop') }];
  if (event === 'StopFailure' && matches(hook.matcher, 'unknown')) return [{ step: step('event', event) }];
  if (event === 'PostToolBatch') return toolTrigger('Bash', hook);
  const { subject: key } = eventInfo(event);
  if (!key) return [{ step: step('event', event) }];
  const subjects = subjectsFor(hook, host);
  if (hook.rules) return ruleTriggers(hook, hook.rules, subjects);
  if (isToolEvent(event) && event !== 'PermissionDenied') return subjects.flatMap((tool) => toolTrigger(tool, hook));

  const triggers = subjects.flatMap((subject): Trigger[] => {
    if (event === 'SessionStart' && subject !== 'fork') return [{ step: step('start', subject) }];
    if (event === 'SessionEnd' && subject === 'other') return [{ step: step('end') }];
    if (event === 'SessionEnd' && subject === 'clear') return [{ step: step('start', subject) }];
    if (event.endsWith('Compact') && subject === 'manual') return [{ step: step('start', 'compact') }];
    if (event.startsWith('Subagent') && subject === 'general-purpose') return toolTrigger('Agent', hook);
    if (subject === 'permission_prompt') return toolTrigger('Bash', hook);
    // Claude loads this file at the start of any session.
    const files = event === 'InstructionsLoaded' ? { 'CLAUDE.md': 'Sample.\n' } : undefined;
    return [{ step: step('event', event, { [key]: subject }), files }];
  });
  const cost = ({ step: { kind } }: Trigger) => ['end', 'start', 'tool', 'event'].indexOf(kind);
  return triggers.sort((a, b) => cost(a) - cost(b));
}

/** For a host that edits only a file that the model has read. */
export function readingFirst(trigger: Trigger): Trigger {
  const { kind, value, input } = trigger.step;
  if (kind !== 'tool' || value !== 'Edit') return trigger;
  return { ...trigger, before: step('tool', 'Read', { file_path: input.file_path }) };
}

/** One case that plays all these triggers, which must agree on `permissions`. */
export function caseOf(name: string, triggers: Trigger[]): Case {
  const all = triggers.flatMap(({ before, step: own }) => (before ? [before, own] : [own]));
  const steps = new Map(all.map((each) => [JSON.stringify(each), each]));
  // Every session has these.
  const implied = ({ kind, value }: CaseStep) => kind === 'end' || kind === 'stop' || ['startup', 'go'].includes(value);
  return {
    name,
    // An event may end the turn, so those come last.
    steps: [...steps.values()]
      .filter((each) => !implied(each))
      .sort((a, b) => Number(a.kind === 'event') - Number(b.kind === 'event')),
    files: Object.assign({}, ...triggers.map(({ files }) => files)),
    permissions: triggers[0]?.permissions,
  };
}

/** The values that the matcher accepts and the host has. */
function subjectsFor({ event, matcher }: HookDef, { spec }: Host): string[] {
  const own = spec.events[event]?.values;
  const usual = isToolEvent(event) ? TOOLS : event.startsWith('Subagent') ? ['general-purpose'] : ['sample'];
  // Enough to satisfy the patterns that people write, such as `mcp__github__.*`.
  const guesses = (matcher ?? '')
    .split('|')
    .map((part) => part.replace(/\.[*+]/g, 'sample').replace(/\(\?:|[$()\\^]/g, ''));
  const named = (matcher && (matcherNames(matcher) ?? guesses)) || [];
  const candidates = [...(eventInfo(event).values ?? usual), ...Object.keys(own ?? {}), ...named];
  return [...new Set(candidates.map((name) => (/^mcp__(?!.+__.)/.test(name) ? `${name}__sample` : name)))].filter(
    (value) => {
      if (!value || !matches(matcher, value)) return false;
      if (isToolEvent(event)) return !spec.tools || !/^[A-Z]/.test(value) || spec.tools.includes(value);
      const how = own ? own[value] : true;
      if (typeof how !== 'object') return how === true;
      // A degraded value that arrives as another may not arrive at all, and that other one has a sample of its own.
      return !(how.as && how.level === 'degraded') && matches(matcher, how.as ?? value);
    },
  );
}

/** Only calls that a rule does match, so that a hook with none is said to need a case. */
function ruleTriggers(hook: HookDef, rules: Rule[], tools: string[]): Trigger[] {
  return tools
    .flatMap((tool) => rules.flatMap((rule) => toolTrigger(tool, hook, sampleFor(rule))))
    .filter(({ step: { kind, value, input } }) =>
      isMatchedBy(rules, kind === 'event' ? input : { tool_name: value, tool_input: input }),
    );
}

function toolTrigger(tool: string, { id, event, contains }: HookDef, sample: RuleSample = {}): Trigger[] {
  const fails = event === 'PostToolUseFailure';
  const literal = contains?.[0];
  const text = literal ?? 'sample';
  // A file of its own, as no host writes or edits the same thing twice.
  const file_path = sample.file ?? (tool === 'Read' && literal ? `sample-${literal}` : `sample-${id}.txt`);
  if (!/^[\w./ -]*\w$/.test(file_path) || file_path.includes('..')) return [];
  const neverRun = sample.command ? ` ${fails ? '&&' : '||'} ${sample.command}` : '';
  const inputs: Record<string, JsonObject> = {
    // The literal is only ever the text of a here-document.
    Bash: {
      command: `${fails ? 'ls missing' : 'touch sample'}${neverRun}${literal ? ` <<'END_OF_SAMPLE'\n${literal}\nEND_OF_SAMPLE` : ''}`,
    },
    Write: { file_path, content: `${text}\n` },
    Edit: { file_path, old_string: 'before', new_string: text },
    Read: { file_path },
    Glob: { pattern: text },
    Grep: { pattern: text },
    Agent: { prompt: `A task for the subagent: ${text}` },
    WebFetch: { url: 'https://example.com/', prompt: text },
  };
  const input = { ...(inputs[tool] ?? { query: text }), ...sample.fields };
  // No harmless call brings these about.
  const staged = fails
    ? tool !== 'Bash' && tool !== 'Read'
    : event === 'PermissionDenied' || (event === 'PermissionRequest' && NEVER_ASKED.includes(tool));
  const call = staged ? step('event', event, { tool_name: tool, tool_input: input }) : step('tool', tool, input);
  const exists = (tool === 'Edit' || tool === 'Read') && !fails;
  const permissions = event === 'PermissionRequest' || event === 'Notification' ? 'ask' : undefined;
  return [
    {
      step: { ...call, ...(fails && { fails }), ...(event === 'PostToolUse' && { mustRun: true }) },
      files: exists ? { [file_path]: 'before\n' } : tool === 'Write' ? folderFor(file_path) : {},
      permissions,
    },
  ];
}

/** Some hosts write no file into a folder that does not exist yet. */
const folderFor = (file: string) => (file.includes('/') ? { [file.replace(/[^/]*$/, '.keep')]: '' } : {});
