import { mcpServersOf, ROOT_PLACEHOLDER, replacePlaceholders, withMcpServers } from '../../adapter/components.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { degraded, emulated } from '../../adapter/differences.ts';
import { skillPages } from '../../adapter/skill-pages.ts';
import type { HostFile } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, someString } from '../../model/json.ts';
import type { Plugin, SourceFile } from '../../model/plugin.ts';

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    commands: emulated('offered as skills'),
    mcp: degraded(
      'a server that names the plugin root starts in it, and other placeholders in its arguments stay as written',
    ),
  },
  convertComponents: convert,
};

function convert(files: SourceFile[], plugin: Plugin): HostFile[] {
  const pages = skillPages(files, plugin, 'codex', () => true);
  const servers = Object.entries(mcpServersOf(plugin, 'codex')).map(([name, each]) => [name, server(asObject(each))]);
  return withMcpServers(pages, servers.length ? Object.fromEntries(servers) : undefined);
}

/** Codex fills in no placeholder. It has keys that name variables instead, and takes `cwd` from the plugin's folder. */
function server(given: JsonObject): JsonObject {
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
    const [, bearer, variable] = /^(Bearer )?\$\{(\w+)\}$/.exec(String(value)) ?? [];
    if (bearer && name.toLowerCase() === 'authorization') own.bearer_token_env_var = variable;
    else if (variable && !bearer) put('env_http_headers', name, variable);
    else put('http_headers', name, value);
  }
  return own;
}
