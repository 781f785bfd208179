import { deliveryOf } from '../../../build/adapter/support.ts';
import { ownRow, perHost } from '../host-lists.ts';
import { claimsOf } from './cells.ts';

// A cue in a prompt or a tool's input tells the probe what to answer. Each scene holds many, to keep the suite quick.

export const cue = (cell) => `cue-${cell.replace('.', '-')}`;
export const said = (cell) => `SAID-${cell.replace('.', '-')}-`;
const bash = (command) => ({ tool: 'Bash', input: { command } });
const touch = (cell) => bash(`touch ${cue(cell)}`);
const next = (cell) => bash(`touch next-${cell}`);
const ownTurn = (cell) => [{ prompt: 'Go on' }, touch(cell), next(cell)];
const agent = (prompt) => ({ tool: 'Agent', input: { prompt }, steps: [{ say: 'Half.' }] });

const refused = (t, cell) => !t.has(cue(cell)) && t.told(said(cell));
const endedTurn = (t, cell) => !t.made(`next-${cell}`) && !t.has(`next-${cell}`);
const rewritten = (t, cell, { as }) => (as === 'deny' ? t.told : t.has)(`new-${cell}`) && !t.has(cue(cell));
const feedback = (code) => (cell) => [bash(`echo OUT-$((${code} + 40)) ${cue(cell)}; exit ${code}`)];
const keptOutput = (code) => (t, cell) => t.told(said(cell)) && t.told(`OUT-${code + 40}`);
const halts = (t, cell, { as }) =>
  as === 'deny' ? refused(t, cell) && t.made(`next-${cell}`) : !t.has(cue(cell)) && endedTurn(t, cell);
const stopsPrompt = {
  scene: 'turns',
  steps: (cell) => [{ prompt: cue(cell) }, next(cell)],
  seen: endedTurn,
};
const rewrite = (cell) => ({ input: { command: `touch new-${cell}` } });

/** How to see each deciding key. `result` is the probe's answer, by default the key with a text, and `control` its foil. */
const DECISIONS = {
  'PreToolUse.deny': { seen: refused },
  'PreToolUse.input': { result: rewrite, seen: rewritten },
  'PostToolUse.deny': { steps: feedback(0), seen: keptOutput(0) },
  'PostToolUseFailure.deny': { steps: feedback(3), seen: keptOutput(3) },
  'SubagentStop.deny': {
    steps: (cell) => [agent(`Check ${cue(cell)}`)],
    seen: (t, cell) => t.told(said(cell), 'subagent'),
  },
  'Stop.deny': { seen: (t, cell) => t.told(said(cell)) },
  'UserPromptSubmit.deny': stopsPrompt,
  'UserPromptSubmit.halt': stopsPrompt,
  'PreToolUse.ask': { scene: 'turns', steps: ownTurn, seen: (t, cell) => !t.has(cue(cell)) },
  'PreToolUse.halt': { scene: 'turns', steps: ownTurn, seen: halts },
  'PostToolUse.halt': { scene: 'turns', steps: ownTurn, seen: (t, cell) => t.has(cue(cell)) && endedTurn(t, cell) },
  'PostToolBatch.halt': { scene: 'turns', steps: ownTurn, seen: endedTurn },
  'Stop.halt': {
    scene: 'turns',
    steps: (cell) => [{ prompt: 'Go on' }, touch(cell), { say: 'Done.' }, next(cell)],
    result: (cell) => ({ deny: 'Go on.', halt: said(cell) }),
    control: { deny: 'Go on.' },
    seen: endedTurn,
  },
  'PreToolUse.allow': { scene: 'asking', result: () => ({ allow: true }), seen: (t, cell) => t.has(cue(cell)) },
  'PermissionRequest.allow': { scene: 'asking', result: () => ({ allow: true }), seen: (t, cell) => t.has(cue(cell)) },
  'PermissionRequest.input': {
    scene: 'asking',
    result: (cell) => ({ allow: true, ...rewrite(cell) }),
    seen: rewritten,
  },
  'PermissionRequest.deny': { scene: 'asking', seen: refused },
  'PermissionRequest.ask': {
    scene: 'asking',
    result: (cell) => ({ allow: true, ask: said(cell) }),
    control: { allow: true },
    seen: (t, cell) => !t.has(cue(cell)),
  },
  'PermissionRequest.halt': {
    scene: 'asking',
    steps: (cell) => [touch(cell), next(cell)],
    control: { allow: true },
    seen: halts,
  },
};

/** The deciding keys that this host claims. */
export function decisionsOf({ spec }) {
  return Object.entries(DECISIONS).flatMap(([cell, own]) => {
    const [event, key] = cell.split('.');
    const as = spec.events[event] && deliveryOf(spec.events[event])[key];
    const { scene = 'turn', steps = () => [touch(cell)], result = () => ({ [key]: said(cell) }), control } = own;
    const seen = (t) => own.seen(t, cell, { as });
    return as ? [{ cell, event, scene, steps: steps(cell), result: result(cell), control, seen }] : [];
  });
}

const TOOL_STEPS = [
  { tool: 'Write', input: { file_path: 'a.txt', content: 'first\n' } },
  { tool: 'Read', input: { file_path: 'a.txt' } },
  { tool: 'Edit', input: { file_path: 'a.txt', old_string: 'first', new_string: 'second' } },
  { tool: 'Glob', input: { pattern: '*.txt' } },
  { tool: 'Grep', input: { pattern: 'second' } },
  agent('A small task'),
];
const skillCall = perHost('skill calls', {
  claude: { native: 'Skill', input: { skill: 'acme:greet' } },
  copilot: { native: 'skill', input: { skill: 'greet' } },
  gemini: { native: 'activate_skill', input: { name: 'greet' } },
});
/** What the hooks of each tool must be given. */
export const toolInputs = (file) => ({
  Bash: { command: 'true' },
  ...Object.fromEntries(
    TOOL_STEPS.map(({ tool, input }) => [tool, { ...input, ...(input.file_path && { file_path: file }) }]),
  ),
  Skill: { skill: expectSkill },
});
const expectSkill = { asymmetricMatch: (name) => /^(acme:)?greet$/.test(name) };

/** The sessions that show all of a host's claims. */
export function scenesOf(host, driver) {
  const goOn = (cell) =>
    cell.startsWith('PermissionRequest.') && ownRow(host.name, 'a refusal ends the turn') ? [{ prompt: 'Go on' }] : [];
  const stepsOf = (scene) =>
    decisionsOf(host).flatMap((each) => (each.scene === scene ? [...each.steps, ...goOn(each.cell)] : []));
  const when = (event, ...steps) => (host.spec.events[event] ? steps : []);
  const turn = [
    bash('true'),
    ...TOOL_STEPS.filter(({ tool }) => driver.tools[tool]),
    ...(claimsOf(host).includes('tool:Skill') ? [skillCall(host.name)] : []),
    ...stepsOf('turn'),
  ];
  const life = [
    { prompt: 'First' },
    bash('seq 400; false'),
    { prompt: 'Second' },
    { compact: true },
    { prompt: 'Third' },
    bash('seq 400'),
    { say: 'Full.', tokens: 990_000 },
    { prompt: 'Fourth' },
    bash('sleep 1'),
    { prompt: 'Fifth' },
    { clear: true },
    { prompt: 'Sixth' },
    { resume: true },
    { prompt: 'Seventh' },
  ];
  const turns = [
    ...stepsOf('turns'),
    ...when('UserPromptExpansion', { prompt: '/acme:greet' }),
    ...when('StopFailure', { prompt: 'Fail' }, { apiError: true }),
    ...when('PreModelSwitch', { prompt: '/model sonnet' }, { say: 'Switched.' }, { prompt: 'Go on' }),
  ];
  const asking = driver.lacks?.ask
    ? {}
    : { asking: { steps: [...stepsOf('asking'), bash('touch asked')], permissions: 'ask', lingers: true } };
  return { turn: { steps: turn }, turns: { steps: turns }, life: { steps: life }, ...asking };
}
