import fs from 'fs-extra';
import { hosts } from '../../build/hosts/index.ts';
import { ownRow } from './host-lists.ts';
import { buildPlugin } from './project.ts';

/** A fixed context, and a guard that refuses its own sample event. */
export const guardedPlugin = (hosts, files = {}) =>
  buildPlugin(
    {
      rules: { event: 'SessionStart', matcher: 'startup', context: 'Mind the <rules>.' },
      guard: { event: 'PreToolUse', matcher: 'Bash', contains: ['danger'], code: '() => ({ deny: "Too risky." })' },
    },
    { hosts, files },
  );

const manifest = (host) => hosts[host].spec.hooksPath ?? 'hookwright/extension.mjs';

/** Ways to break a built plugin: the file, and what to replace in it. */
const FAULTS = {
  'a wrong path': (host) => [manifest(host), /(run\.sh|start\.cjs)/g, 'moved/$1'],
  'a dead matcher': (host) => [manifest(host), /("matcher": ")(?!startup)[^"]*/g, '$1NoSuchTool'],
  'a wrong output shape': (host) =>
    ({
      gemini: ['hookwright/dispatch.cjs', /decision: "deny"/g, 'verdict: "deny"'],
      pi: [manifest(host), /block: true/g, 'blocked: true'],
    })[host] ?? ['hookwright/dispatch.cjs', /permissionDecision:/g, 'verdict:'],
};
export const FAULT_NAMES = Object.keys(FAULTS);

/** Answers that leave no mark in what the model is sent: the hook, and how to spoil each in a built plugin. */
export const QUIET_ANSWERS = {
  allow: {
    hook: { event: 'PreToolUse', matcher: 'Bash', code: '() => ({ allow: true })' },
    fault: () => ['hookwright/dispatch.cjs', /permissionDecision: allow/g, 'verdict: allow'],
  },
  permit: {
    hook: { event: 'PermissionRequest', matcher: 'Bash', code: '() => ({ allow: true })' },
    fault: () => ['hookwright/dispatch.cjs', /behavior: (allow|"allow")/g, 'verdict: $1'],
  },
  rewrite: {
    hook: { event: 'PreToolUse', matcher: 'Bash', code: '() => ({ input: { command: "touch other" } })' },
    fault: (host) =>
      ({
        gemini: ['hookwright/dispatch.cjs', /tool_input: input\b/g, 'changed: input'],
        pi: [manifest(host), /Object\.assign\(event\.input,/g, 'Object.assign({},'],
      })[host] ?? ['hookwright/dispatch.cjs', /(updatedInput|modifiedArgs): input/g, 'changed: input'],
  },
};

export function plant(project, host, fault) {
  const [file, pattern, replacement] =
    ownRow(host, 'faults')?.[fault] ?? (FAULTS[fault] ?? QUIET_ANSWERS[fault].fault)(host);
  const target = project.path(`dist/${host}/acme/${file}`);
  const text = fs.readFileSync(target, 'utf8');
  if (!text.match(pattern)) throw new Error(`${file} has nowhere to plant ${fault}.`);
  fs.writeFileSync(target, text.replace(pattern, replacement));
}

/** Each hook's status on one host. */
export const statuses = ({ hooks }, host) =>
  Object.fromEntries(hooks.filter((cell) => cell.host === host).map(({ hook, status }) => [hook, status]));

export const failuresOf = ({ cases }) => cases.flatMap(({ failures }) => failures.map(({ text }) => text)).join('\n');
