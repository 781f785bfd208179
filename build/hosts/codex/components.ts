import { dump, load } from 'js-yaml';
import { mapTexts, ROOT_PLACEHOLDER, replacePlaceholders } from '../../adapter/components.ts';
import type { HostPage, Written } from '../../adapter/convert/conversion.ts';
import { MANUAL } from '../../adapter/convert/page-fields.ts';
import { markdownOf } from '../../adapter/convert/pages.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { degraded, emulated } from '../../adapter/differences.ts';
import type { Finding } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, mergeDeep, someString } from '../../model/json.ts';
import { VARIABLE } from '../../model/server-table.ts';

/** Where Codex reads a skill's policy, in the skill's folder. */
const SKILL_SETTINGS = 'agents/openai.yaml';
const SERVER_KEYS = `env_vars bearer_token_env_var http_headers env_http_headers startup_timeout_sec tool_timeout_sec
  enabled_tools disabled_tools`.split(/\s+/);

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: degraded('offered as a skill, which the model follows or hands to a subagent'),
    commands: emulated('offered as skills'),
    mcp: true,
  },
  conversion: {
    skills: { keys: [MANUAL], write: writeSkill },
    agents: 'skills',
    commands: 'skills',
    servers: { keys: SERVER_KEYS, lacksTransports: ['sse', 'ws'], fillsNoVariables: true, write: writeServer },
    ownPaths: { '.app.json': degraded('Codex may connect the apps that this lists, which Claude Code does not') },
  },
};

function writeSkill(page: HostPage): Written {
  if (!page.fields[MANUAL]) return { files: [markdownOf(page)] };
  const path = `skills/${page.name}/${SKILL_SETTINGS}`;
  const authors = readYaml(page.resources.find((file) => file.path === path)?.content.toString());
  const settings = mergeDeep(authors, { policy: { allow_implicit_invocation: false } });
  return { files: [markdownOf(page), { path, content: dump(settings) }] };
}

function readYaml(text = '{}'): JsonObject {
  try {
    return asObject(load(text));
  } catch {
    // Codex could not read it either.
    return {};
  }
}

/** Codex fills in no placeholder. It has keys that name variables instead, and takes `cwd` from the plugin's folder. */
function writeServer(given: JsonObject): { settings: JsonObject; findings: Finding[] } {
  const inPlugin = someString(given, (text) => text.includes(ROOT_PLACEHOLDER));
  const { env, headers, ...rest } = replacePlaceholders(given, { [ROOT_PLACEHOLDER]: '.' });
  const own: JsonObject = { ...(inPlugin && { cwd: '.' }), ...rest };
  const put = (key: string, name: string, value: unknown) => {
    own[key] = { ...asObject(own[key]), [name]: value };
  };
  for (const [name, value] of Object.entries(asObject(env))) {
    if (value === `\${${name}}` || value === `\${${name}:-}`) own.env_vars = [own.env_vars ?? [], name].flat();
    else put('env', name, value);
  }
  for (const [name, value] of Object.entries(asObject(headers))) {
    const [, bearer, variable] = /^(Bearer )?\$\{(\w+)(?::-)?\}$/.exec(String(value)) ?? [];
    if (bearer && name.toLowerCase() === 'authorization') own.bearer_token_env_var = variable;
    else if (variable && !bearer) put('env_http_headers', name, variable);
    else put('http_headers', name, value);
  }

  const findings = inPlugin ? [degraded("it starts in the plugin's folder, not in the project")] : [];
  const settings = mapTexts(own, (text) =>
    text.replace(VARIABLE, (placeholder, name: string, fallback?: string) => {
      const instead = fallback === undefined ? '' : ', so its default is used';
      findings.push(degraded(`\`\${${name}}\` is not filled in${instead}`));
      return fallback ?? placeholder;
    }),
  );
  return { settings, findings };
}
