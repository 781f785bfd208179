import { eventInfo } from '../../../build/model/events.ts';
import { claimsOf, whyUnverified } from './cells.ts';
import { cue, decisionsOf } from './scenes.ts';

/** Runs inside the plugin. It logs each call, always speaks where it may, and decides once for each cue. */
const PROBE = `
import fs from 'node:fs';
import { cues, voices } from './script.json';
const live = !process.env.CONTROL;
const armed = process.env.HOME + '/armed';
export const log = (hook, input) => void fs.appendFileSync(process.env.HOME + '/fired', JSON.stringify({ hook, input }) + '\\n');
export default (input) => {
  const event = input.hook_event_name;
  // A host may keep a transcript only for a plugin that names it.
  log(event, { ...input, transcript_path: input.transcript_path });
  // Qwen Code asks for permission before its PreToolUse.
  const cue = event === 'PermissionRequest' ? /cue-PermissionRequest-\\w+/ : /cue-\\w+-\\w+/;
  const given = /^(PreToolUse|PermissionRequest|UserPromptSubmit)$/.test(event) && cue.exec(JSON.stringify(input.tool_input ?? input.prompt));
  if (given) fs.writeFileSync(armed, given[0]);
  const due = fs.existsSync(armed) && cues[fs.readFileSync(armed, 'utf8')];
  const decides = due && due.event === event && input.agent_type !== '';
  if (decides) fs.rmSync(armed);
  const voice = (key) => {
    const text = 'SAID-' + event + '-' + key + '-' + (input.source ?? '');
    return [key, key === 'terminal' ? '\\x1b]9;' + text + '\\x07' : text];
  };
  return { ...(live && Object.fromEntries(voices[event].map(voice))), ...(decides && (live ? due.result : due.control)) };
};`;

/** The hooks and files of a plugin with a probe on each event that the host claims, and a logger on each matcher value. */
export function probePlugin(host) {
  const hooks = {};
  for (const cell of claimsOf(host).filter((each) => !each.includes('.') && !whyUnverified(host.name, each))) {
    const [event, matcher] = cell.replace(/^tool:/, 'PreToolUse:').split(':');
    const id = cell.replace(/[:_]/g, '-');
    // Ahead of the probe, so that a deny does not hide a call from them.
    if (matcher) hooks[id] = { event, matcher, code: `(input) => require('../probe.ts').log('${cell}', input)` };
  }
  const voices = {};
  for (const [event, { results }] of Object.entries(host.spec.events)) {
    if (whyUnverified(host.name, event)) continue;
    hooks[event] = { event, handler: 'probe.ts', timeout: event === 'SessionEnd' ? '1s' : undefined };
    voices[event] = ['context', 'message', 'terminal'].filter((key) => results[key]);
  }
  const cues = Object.fromEntries(
    decisionsOf(host).map(({ cell, event, result, control }) => [cue(cell), { event, result, control }]),
  );
  const files = {
    'probe.ts': PROBE,
    'script.json': JSON.stringify({ cues, voices }),
    'skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nSay hello.\n',
  };
  return [hooks, { files, hosts: [host.name] }];
}

export const subjectOf = (input) => input[eventInfo(input.hook_event_name).subject];
