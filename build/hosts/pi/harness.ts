import { createHash } from 'node:crypto';
import { join } from 'node:path';
import fs from 'fs-extra';
import { openAiChat } from '../../adapter/harness/model-apis/openai-chat.ts';
import { captures } from '../../adapter/harness/real/process.ts';
import { callsAny, mcpToolOf, toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Driver, HostProcess, HostReport, Json } from '../../adapter/harness/real/types.ts';
import { extensionReplay } from '../../adapter/harness/replay/extensions.ts';
import { callsOf, fillIn } from '../../adapter/harness/replay/inputs.ts';
import type { EventName } from '../../model/events.ts';
import * as captured from './payloads/index.ts';
import { transcriptLines } from './replayed-transcript.ts';

export const driver: Driver = {
  name: 'pi',
  package: '@earendil-works/pi-coding-agent',
  version: '1.11.0',
  node: '22.19.0',
  executable: 'pi',
  api: openAiChat(),
  tools: {
    Bash: ({ command }) => ({ name: 'bash', input: { command } }),
    Write: ({ file_path, content }) => ({ name: 'write', input: { path: file_path, content } }),
    Edit: ({ file_path, old_string, new_string }) => ({
      name: 'edit',
      input: { path: file_path, edits: [{ oldText: old_string, newText: new_string }] },
    }),
    Read: ({ file_path, ...range }) => ({ name: 'read', input: { path: file_path, ...range } }),
    Glob: toolNamed('find'),
    Grep: toolNamed('grep'),
    mcp: ({ server, tool }, input) => ({ name: mcpName(server, tool), input }),
  },
  lacks: { ask: 'pi runs every tool without asking' },

  async configure({ home, modelUrl }) {
    const scripted = {
      baseUrl: `${modelUrl}/v1`,
      api: 'openai-completions',
      apiKey: 'dummy',
      models: [{ id: 'scripted' }],
    };
    await fs.outputJson(join(home, '.pi/agent/models.json'), { providers: { scripted } });
    // By default a short conversation is kept whole, and compaction would remove nothing.
    await fs.outputJson(join(home, '.pi/agent/settings.json'), { compaction: { keepRecentTokens: 1 } });
    return { PI_OFFLINE: '1', PI_TELEMETRY: '0' };
  },

  // The entry that `pi install` writes, without the seconds that it takes.
  async install({ home, plugins }) {
    const file = join(home, '.pi/agent/settings.json');
    const settings = await fs.readJson(file);
    await fs.writeJson(file, { ...settings, packages: [...new Set([...(settings.packages ?? []), ...plugins])] });
  },

  async connect(run, _actions, resume) {
    const host = run.start([
      ...['--mode', 'rpc', '--provider', 'scripted', '--model', 'scripted'],
      // The search tools are off by default.
      ...(callsAny(run.steps, ['Glob', 'Grep']) ? ['--tools', 'read,bash,edit,write,grep,find'] : []),
      ...(run.trustProject ? ['--approve'] : []),
      ...(resume ? ['--continue'] : []),
    ]);
    host.listen((event) => note(event, host, run.report));
    const call = async (type: string, more = {}) => {
      host.send({ type, ...more });
      const reply = await host.until((event) => event.type === 'response' && event.command === type);
      if (reply?.error) run.report.notices.push(reply.error);
      return reply?.data;
    };
    const commands: Json[] = (await call('get_commands'))?.commands ?? [];
    run.report.skills.push(
      ...commands.filter(({ source }) => source === 'skill').map(({ name }) => name.replace('skill:', '')),
    );
    return {
      async act(action) {
        if (!('prompt' in action)) return void (await call('compact' in action ? 'compact' : 'new_session'));
        const settled = host.until(({ type }) => type === 'agent_settled');
        // A prompt that an extension has refused starts no turn.
        if ((await call('prompt', { message: action.prompt }))?.disposition === 'started') await settled;
      },
      async close() {
        run.report.problems.push(...captures((await host.finish()).stderr, /^(?:Error|Warning): (.*)/gm));
      },
    };
  },
};

function mcpName(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`.replace(/\W/g, '_');
  if (name.length <= 64) return name;
  return `${name.slice(0, 55)}_${createHash('sha256').update(`${server}\0${tool}`).digest('hex').slice(0, 8)}`;
}

function note(event: Json, host: HostProcess, report: HostReport): void {
  if (event.type === 'extension_error') report.problems.push(`${event.extensionPath}: ${event.error}`);
  if (event.type !== 'extension_ui_request') return;
  if (event.message) report.notices.push(event.message);
  host.send({ type: 'extension_ui_response', id: event.id, cancelled: true });
}

const STARTS: Record<string, string> = { startup: 'startup', resume: 'startup', clear: 'new', fork: 'fork' };
const ENDS: Record<string, string> = { clear: 'new', resume: 'resume' };

export const replay = extensionReplay({
  owns: (payload) => typeof payload.type === 'string' && !('hook_event_name' in payload),
  toolPrograms: { Glob: 'fd', Grep: 'rg' },
  addMcpServers(home, servers) {
    // By default pi offers a server's tools only to scripts.
    const direct = Object.entries(servers).map(([name, server]) => [name, { ...server, exposure: 'direct' }]);
    fs.outputJsonSync(join(home, '.pi/agent/mcp.json'), { mcpServers: Object.fromEntries(direct) });
  },
  serverFiles: ['hookwright/mcp-servers.json'],
  unknownTool: /^Tool \S+ not found/,
  transcriptLines,
  standIn: 'pi.mjs',
  projectList: { file: '.pi/settings.json', extensions: (settings) => settings.extensions },
  pluginList: { file: 'package.json', extensions: (manifest) => manifest.pi?.extensions },
  transcript: (id) => `.pi/agent/sessions/${id}.jsonl`,
  startsProcess: (source) => STARTS[source] === 'startup',
  call: callsOf(driver),
  translate,
});

function translate(event: EventName, fields: Json, wokenBy: Json): Json[] {
  const { call, output, prompt, last_assistant_message: said } = fields;
  const content = (text: string) => [{ type: 'text', text }];
  const tool = { toolName: call?.name, input: call?.input };
  const isShell = call?.name === 'bash';
  const exitCode = event === 'PostToolUseFailure' ? 1 : 0;
  const mcp = mcpToolOf(fields.tool_name);
  const result = (text: string, isError: boolean) => ({
    tool_result: { ...tool, content: content(text), isError },
  });
  const asked = wokenBy ? { role: 'custom', ...wokenBy } : { role: 'user', content: content('go') };
  const ended = (outcome: string, answer: Json) => {
    const contextMessages = [asked, { role: 'assistant', ...answer }];
    return { agent_before_settle: { outcome, context: { ...captured.agent_before_settle.context, contextMessages } } };
  };
  const reason = fields.trigger === 'auto' ? 'threshold' : 'manual';

  // For each event, the captures to send and the values to fill them with.
  const recipes: Partial<Record<EventName, Json>> = {
    // After a compaction there is only `session_compact`.
    SessionStart: STARTS[fields.source] && { session_start: { reason: STARTS[fields.source] } },
    UserPromptSubmit: { input: { text: prompt }, before_agent_start: { prompt } },
    PreToolUse: { tool_call: tool },
    PostToolUse: result(output || (isShell ? '(no output)' : ''), false),
    PostToolUseFailure: result(isShell ? `${output}\n\nCommand exited with code 1` : output, true),
    Stop: ended('completed', { content: content(said), stopReason: 'stop' }),
    StopFailure: ended('error', { content: [], stopReason: 'error', errorMessage: said }),
    PreCompact: { session_before_compact: { reason } },
    PostCompact: { session_compact: { reason, compactionEntry: { summary: fields.compact_summary } } },
    SessionEnd: { session_shutdown: { reason: ENDS[fields.reason] } },
  };
  return Object.entries(recipes[event] ?? {}).map(([type, values]) => ({
    ...fillIn((captured as Json)[type], values),
    ...(type === 'tool_result' && {
      structuredContent: isShell
        ? { ...captured.tool_result.structuredContent, output, exit_code: exitCode }
        : undefined,
      details: mcp && { server: mcp.server, tool: mcp.tool },
    }),
  }));
}
