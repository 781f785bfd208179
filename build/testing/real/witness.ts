import path from 'node:path';
import fs from 'fs-extra';
import type { Host } from '../../hosts/types.ts';
import { pluginDir } from '../../model/plugin.ts';
import { buildInMemory } from '../../project/build.ts';
import { REGISTRY_FILE } from '../../source/locate.ts';

export const WITNESS = 'hookwright-witness';

/**
 * Builds a plugin that only listens after each tool call, and returns its folder.
 * No host tells the model what a tool was really given, but each tells a hook.
 */
export async function installWitness(host: Host, root: string): Promise<string> {
  const dir = path.join(root, WITNESS);
  const events = (['PostToolUse', 'PostToolUseFailure'] as const).filter((event) => host.spec.events[event]);
  const hooks = Object.fromEntries(events.map((event) => [event.toLowerCase(), { event, handler: 'listen.js' }]));
  fs.outputJsonSync(path.join(dir, REGISTRY_FILE), { name: WITNESS, version: '1.0.0', hosts: [host.name], hooks });
  fs.writeFileSync(path.join(dir, 'listen.js'), 'export default () => {};\n');
  const { plan } = await buildInMemory(dir);
  for (const file of plan.files)
    fs.outputFileSync(path.join(dir, file.path), file.content, { mode: file.executable ? 0o755 : 0o644 });
  return path.join(dir, pluginDir(plan.out, host.name, WITNESS));
}
