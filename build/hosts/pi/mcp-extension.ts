import { listedServers, settingsToStart } from '../../adapter/bridge/mcp-servers.ts';
import { isFirst } from '../../adapter/bridge/shared-state.ts';
import type { JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';
import type { Pi } from './extension-api.ts';
import { serverOwners } from './mcp-owners.ts';
import { show, warnOfOldPi } from './notices.ts';

/** The build puts it in front of this code. */
declare const table: { plugin: string };

/** Hands the plugin's MCP servers to pi. That waits for the session's start, as only then is its folder known. */
export default function servers(pi: Pi): void {
  pi.on('session_start', async (event, ctx) => {
    if (!isFirst(`servers of ${table.plugin}`, event)) return;
    if (!pi.registerMcpServer) return warnOfOldPi(table.plugin, event, ctx);
    for (const [server, settings] of Object.entries(listedServers())) {
      try {
        const name = freeName(pi, server);
        pi.registerMcpServer(
          name,
          forPi(settingsToStart(settings, { host: 'pi', plugin: table.plugin, projectDir: ctx.cwd })),
        );
        serverOwners.set(name, { plugin: table.plugin, server });
      } catch (cause) {
        show(ctx, `The MCP server ${server} of the ${table.plugin} plugin did not start: ${(cause as Error).message}`);
      }
    }
  });
}

/** The server's own name, as pi cuts long tool names short. If another extension has taken that, Claude's name for it. */
function freeName(pi: Pi, server: string): string {
  const own = server.replace(/[^\w-]/g, '_');
  const isTaken = pi.getMcpServers().some(({ name }) => name.replaceAll('-', '_') === own.replaceAll('-', '_'));
  return isTaken ? `plugin_${table.plugin}_${own}` : own;
}

function forPi(settings: JsonObject): JsonObject {
  // By default pi offers a server's tools only to scripts.
  const own: JsonObject = { exposure: 'direct', ...settings };
  for (const key of ['env', 'headers']) {
    const values = own[key];
    if (isObject(values))
      own[key] = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, literal(value)]));
  }
  if (isObject(own.oauth) && own.oauth.clientSecret)
    own.oauth = { ...own.oauth, clientSecret: literal(own.oauth.clientSecret) };
  return own;
}

/** In some settings pi reads `$NAME` as a variable, and runs a value that starts with `!` as a command. */
const literal = (value: unknown) => String(value).replace(/\$|^!/g, '$$$&');
