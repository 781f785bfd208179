import { mcpServersOf } from '../../adapter/components.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { asObject } from '../../model/json.ts';
import type { Plugin } from '../../model/plugin.ts';
import { cleanPath, relativePath } from '../../util/paths.ts';
import type { LoadedProject } from '../load.ts';
import { shippedReachIn } from './reach.ts';
import { lintImports } from './scripts.ts';

const IN_PLUGIN = /^\$\{CLAUDE_PLUGIN_ROOT\}\/(.+)/;
const PROGRAM = /\.([cm]?[jt]s|py|sh)$/;

/** What would keep a server of `.mcp.json` from starting on a user's machine. Those of the registry are bundled. */
export function lintServers(plugin: Plugin, project: LoadedProject): Diagnostic[] {
  const config = plugin.files.find((file) => file.path === '.mcp.json');
  const at = () => (config ? { file: relativePath(project.dir, config.source) } : plugin.at('manifest'));
  try {
    if (config) JSON.parse(config.content.toString());
  } catch (cause) {
    const message = `Hosts will start none of these MCP servers: ${(cause as Error).message}.`;
    return [warning('bad-json', message, 'Make it strict JSON, with no comments.', at())];
  }

  const servers = Object.entries(mcpServersOf(plugin)).filter(([name]) => !Object.hasOwn(plugin.mcp, name));
  return servers.flatMap(([name, server]) => {
    const { command, args, env } = asObject(server);
    const words = [command, args].flat().map(String);
    const files = words.flatMap((word) => IN_PLUGIN.exec(word)?.[1] ?? []).map(cleanPath);
    if (!files.length) return [];
    const reach = shippedReachIn(plugin)(files.map((file) => ({ file })));
    const missing = files.filter((file) => PROGRAM.test(file) && !reach.hostsOf(file).length);
    const program = {
      runner: [...words, ...Object.keys(asObject(env))].join(' '),
      hosts: plugin.hosts,
      bundling: "List the server under the registry's `mcp`",
    };
    return [
      ...missing.map((file) =>
        warning(
          'unshipped-import',
          `The server "${name}" runs ${file}, which does not ship.`,
          'Correct the path, or name the file in `include`.',
          at(),
        ),
      ),
      ...lintImports(program, reach, plugin, project),
    ];
  });
}
