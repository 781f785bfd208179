// A page's front matter: what each of Claude's keys does, and the values that would make another host drop the page.
import type { JsonObject } from '../../model/hook.ts';
import { asText, isObject } from '../../model/json.ts';
import type { Component, PageKind } from '../components.ts';
import { degraded, note } from '../differences.ts';
import type { Page } from '../front-matter.ts';
import type { Finding } from '../types.ts';
import type { PageForm } from './conversion.ts';

/** Keeps the model from starting a skill, so that only the user can. */
export const MANUAL = 'disable-model-invocation';

/** The keys that only describe a page, or that every host gets in some form. */
const ALWAYS_KEPT = `name description when_to_use argument-hint arguments version license author homepage tags
  compatibility metadata color`.split(/\s+/);

const SHARED_KEYS = {
  model: "it runs on the session's model",
  effort: "it runs with the session's effort",
  background: 'the session waits for it',
  disallowedTools: 'those tools stay available',
};

const SKILL_KEYS: Record<string, string> = {
  ...SHARED_KEYS,
  [MANUAL]: 'the model can start it, although its description says not to',
  'user-invocable': 'users can start it too',
  'allowed-tools': 'its tools are not approved in advance',
  'disallowed-tools': SHARED_KEYS.disallowedTools,
  context: 'it runs in the main conversation',
  agent: 'the main agent runs it',
  hooks: 'the hooks in its front matter do not run',
  paths: 'it is offered whichever files are in use',
  shell: 'the model chooses the shell for its inline commands',
};

const AGENT_KEYS: Record<string, string> = {
  ...SHARED_KEYS,
  tools: 'it can use every tool',
  maxTurns: 'its turns are not limited',
  skills: 'they are loaded only if the model does so',
  memory: 'it keeps no memory between sessions',
  isolation: "it works in the session's own folder",
  initialPrompt: 'no first prompt is sent',
  omitClaudeMd: "it may get the project's instructions",
  autoCompactWindow: 'the host decides when to compact',
};

/** By kind of page, Claude's keys that have an effect, each with what happens without it. */
const LOST: Record<PageKind, Record<string, string>> = { skills: SKILL_KEYS, commands: SKILL_KEYS, agents: AGENT_KEYS };
const IGNORED_IN_AGENTS = ['hooks', 'mcpServers', 'permissionMode'];
const FLAGS = [MANUAL, 'user-invocable', 'background', 'omitClaudeMd'];
const MANUAL_WARNING = 'Use only when the user asks for it by name.';

/** A component's front matter as a page of this kind, and what is lost of it. */
export function fieldsFor(kind: PageKind, component: Component, page: Page, form: PageForm) {
  const heeded = form.keys ?? [];
  const findings = keyFindings(component.kind, page.fields, heeded);
  const { when_to_use, ...kept } = page.fields;
  // An agent's keys mean other things in a skill, or nothing.
  const fields: JsonObject = component.kind === 'agents' && kind === 'skills' ? {} : kept;
  if (kind === 'commands' && !kept.description && !when_to_use) return { fields, findings };

  const warning = page.fields[MANUAL] && !heeded.includes(MANUAL) ? `${MANUAL_WARNING} ` : '';
  const characters = [...(warning + (descriptionOf(page.fields, page.body) ?? component.name))];
  const { maxDescription = characters.length } = form;
  if (characters.length > maxDescription) {
    characters.splice(maxDescription - 1, characters.length, '…');
    findings.push(degraded(`its description is cut to ${maxDescription} characters, the most that the host takes`));
  }
  fields.description = characters.join('');
  return { fields, findings };
}

/** A finding for each key that does not keep its effect. `heeded` are the host's keys, or all of Claude's if absent. */
export function keyFindings(kind: PageKind, fields: JsonObject, heeded?: readonly string[]): Finding[] {
  return Object.entries(withPlainValues(fields)).flatMap(([key, value]) => {
    if (ALWAYS_KEPT.includes(key) || heeded?.includes(key) || isDefault(key, value)) return [];
    if (kind === 'agents' && IGNORED_IN_AGENTS.includes(key))
      return note(`\`${key}\` has no effect in a plugin's agent, on Claude Code too`);
    if (Object.hasOwn(LOST[kind], key))
      return heeded ? degraded(`\`${key}\` is not heeded, so ${LOST[kind][key]}`) : [];
    return (heeded ? degraded : note)(`\`${key}\` is not a key that hookwright knows, and may have no effect`);
  });
}

/** Claude reads a value of the wrong type leniently, where another host would drop the whole page. */
export function withPlainValues(fields: JsonObject): JsonObject {
  const entries = Object.entries(fields).flatMap(([key, value]) => {
    const isText = ['name', 'description', 'argument-hint'].includes(key);
    const isMisshapen = key === 'metadata' ? !isObject(value) : key === 'allowed-tools' && isObject(value);
    if (value === null || isMisshapen) return [];
    if (FLAGS.includes(key)) return [[key, /^(true|yes|on|1)$/i.test(String(value))]];
    return [[key, isText ? textOf(value) : value]];
  });
  return Object.fromEntries(entries);
}

/** What the model chooses a page by. Claude adds `when_to_use`, and falls back on the first line. */
function descriptionOf(fields: JsonObject, body: string): string | undefined {
  const main = asText(fields.description) || /^[#\s]*(\S.{0,199})/.exec(body)?.[1];
  return [main, asText(fields.when_to_use)].filter(Boolean).join(' - ') || undefined;
}

/** `[file]` is a list to YAML, and `{file}` a mapping, where the author meant text. */
function textOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(textOf).join(', ')}]`;
  if (!isObject(value) || value instanceof Date) return String(value);
  return Object.entries(value)
    .map(([key, item]) => (item === null ? key : `${key}: ${textOf(item)}`))
    .join(', ');
}

/** Whether a value asks for what would happen anyway. */
function isDefault(key: string, value: unknown): boolean {
  if (FLAGS.includes(key)) return value === (key === 'user-invocable');
  if (key === 'tools') return value === '*';
  return value === 'inherit' || value === '' || (key === 'context' && value === 'inline');
}
