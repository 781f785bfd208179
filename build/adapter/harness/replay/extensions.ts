import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../util/package-root.ts';
import { EXTENSION } from '../../bridge/paths.ts';
import { jsonLines, startProcess } from '../real/process.ts';
import { mcpToolOf } from '../real/steps.ts';
import type { HostProcess } from '../real/types.ts';
import { readJson } from './commands.ts';
import { mergeEffects } from './effects.ts';
import type { ExtensionHost, ExtensionList, Json, Player, Replay, Stage } from './types.ts';

/** Such a host gives an extension no time limit, but a replay has to end. */
const LIMIT_MS = 30 * 60_000;

/** The replay of a host that calls its extensions in its own process. A small program stands in for that process. */
export function extensionReplay(host: ExtensionHost & Omit<Replay, 'open' | 'commands'>): Replay {
  return { ...host, open: (stage) => openPlayer(host, stage) };
}

function openPlayer(host: ExtensionHost, stage: Stage): Player {
  const { project, home, env } = stage;
  const program = path.join(packageRoot, 'templates/testing', host.standIn);
  const extensions = findExtensions(host, stage);
  let standIn: HostProcess | undefined;
  let wokenBy: Json;
  const start = (files: string[]) =>
    startProcess([process.execPath, program, ...files], Date.now() + LIMIT_MS, { cwd: project, env });
  const close = async () => {
    await standIn?.finish();
    standIn = undefined;
  };
  return {
    call: host.call,
    close,
    async servers() {
      // Servers are handed over at a session's start, which must not run the plugin's hooks a second time.
      const withoutHooks = start(extensions.filter((file) => !file.endsWith(path.normalize(EXTENSION))));
      const events = host.translate('SessionStart', { source: 'startup' }, undefined);
      const [answer] = jsonLines((await withoutHooks.finish(`${JSON.stringify({ session: {}, events })}\n`)).stdout);
      return answer?.servers ?? {};
    },
    async fire(event, fields, own) {
      const [payload, ...later] = host.translate(event, fields, wokenBy);
      if (!payload) return undefined;
      if (event === 'SessionStart' && host.startsProcess(fields.source)) await close();
      standIn ??= start(extensions);
      const file = path.join(home, host.transcript(fields.session_id));
      const began = Date.now();
      const session = { id: fields.session_id, file, resumed: fields.source === 'resume' };
      Object.assign(payload, own);
      standIn.send({ session, asks: stage.asks, mcpTool: mcpToolOf(fields.tool_name), events: [payload, ...later] });
      const { did, problems } = (await standIn.until((message) => message.did)) ?? {};
      if (!did) {
        stage.problem(`it would have exited. ${(await standIn.finish()).stderr.slice(-300)}`);
        standIn = undefined;
        return mergeEffects();
      }
      problems.forEach(stage.problem);
      const { returned, wokenBy: woken, ...effects } = did;
      // It holds for the whole turn, which may have tool calls before its stop.
      if (['Stop', 'StopFailure', 'UserPromptSubmit', 'SessionEnd'].includes(event)) wokenBy = woken;
      const stdout = returned.map((result: Json) => JSON.stringify(result)).join('\n');
      stage.ran({ command: '', payload, stdout, stderr: '', exitCode: 0, timedOut: false, ms: Date.now() - began });
      return mergeEffects(effects, { refused: event === 'Stop' && woken !== undefined });
    },
  };
}

/** The extensions that the project and the plugin list. Hosts skip one that does not exist, and say nothing. */
function findExtensions({ projectList, pluginList }: ExtensionHost, { root, project, problem }: Stage): string[] {
  const listed = (folder: string, list: ExtensionList) => {
    const file = path.join(folder, list.file);
    if (!fs.existsSync(file)) return [];
    try {
      return (list.extensions(readJson(file)) ?? []).map((each) => path.resolve(path.dirname(file), each));
    } catch (cause) {
      problem(`${path.basename(file)} would not load: ${(cause as Error).message}`);
      return [];
    }
  };
  return [...listed(project, projectList), ...(root ? listed(root, pluginList) : [])].filter(fs.existsSync);
}
