import { eventInfo } from '../../../build/model/events.ts';
import { ownRow } from '../host-lists.ts';

/**
 * Everything that a host's spec claims: an event (`Stop`), a result key (`Stop.deny`), a matcher value
 * (`SessionStart:clear`) or a tool (`tool:Bash`).
 */
export function claimsOf({ spec }) {
  const ofEvents = Object.entries(spec.events).flatMap(([event, { results, values }]) => [
    event,
    ...Object.keys(results).map((key) => `${event}.${key}`),
    ...(values ? Object.keys(values) : (eventInfo(event).values ?? [])).map((value) => `${event}:${value}`),
  ]);
  return [...ofEvents, ...TOOLS.filter((tool) => spec.tools?.includes(tool) ?? true).map((tool) => `tool:${tool}`)];
}

export const TOOLS = ['Bash', 'Write', 'Edit', 'Read', 'Glob', 'Grep', 'Agent', 'Skill', 'WebFetch', 'WebSearch'];

const RARE =
  /^(Setup|PermissionDenied|PreSkillShellCommand|TeammateIdle|Task|Elicitation|ConfigChange|Worktree|CwdChanged|FileChanged|DirectoryAdded|Interrupt)/;

/** The claims that the suite does not see, by host. It must see every other one, so a new claim needs a test or a line. */
const UNVERIFIED = [
  [/./, RARE, 'the headless drivers do not set the event off'],
  [/./, /^tool:Web/, 'the hosts run with no network'],
  [
    /./,
    /^(SessionStart:fork|SessionEnd:(resume|logout|prompt_input_exit|bypass))/,
    'it needs a command of the terminal UI',
  ],
  [/./, /^Notification:(?!permission_prompt)/, 'it needs a dialog, a login or background work'],
  [/^(?!gemini)/, /\.terminal$/, 'the headless run has no terminal'],
  [/copilot/, /^SessionEnd:clear$/, 'it needs a command of the terminal UI'],
  [
    /claude/,
    /^(PermissionRequest|Notification|Subagent\w+|PreModelSwitch)\.message/,
    'the headless run does not show it',
  ],
  [/claude/, /^(?!SessionStart)\w+\.answer$|^PreModelSwitch\.(ask|allow)$/, 'the headless run does not show it'],
  [/claude/, /^InstructionsLoaded:(?!session_start)/, 'the suite has only one instructions file'],
];

/** The claims that tests/hosts/results.test.ts sees, in place of the contract's probe. */
export const SEEN_IN_RESULTS =
  /\.(output|env)$|^SessionStart\.answer$|^(UserPromptExpansion|PreCompact|PreModelSwitch)\.deny$/;

export const whyUnverified = (host, cell) =>
  UNVERIFIED.find(([hosts, cells]) => hosts.test(host) && cells.test(cell))?.[2] ??
  ownRow(host, 'unverified claims')?.find(([cells]) => cells.test(cell))?.[1];
