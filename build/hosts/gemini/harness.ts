import { join } from 'node:path';
import fs from 'fs-extra';
import { declarations, geminiApi } from '../../adapter/harness/model-apis/google.ts';
import { lonePrompt, oneShot } from '../../adapter/harness/real/connections.ts';
import { installByCopy } from '../../adapter/harness/real/install.ts';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { captures } from '../../adapter/harness/real/process.ts';
import { mcpToolOf, toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Driver, Json } from '../../adapter/harness/real/types.ts';
import {
  commandReplay,
  mcpServersIn,
  paste,
  readJson,
  regexMatches,
  serverLaunch,
} from '../../adapter/harness/replay/commands.ts';
import { jsonObject } from '../../adapter/harness/replay/effects.ts';
import { callsOf } from '../../adapter/harness/replay/inputs.ts';
import type { PayloadRecipe, Reading } from '../../adapter/harness/replay/types.ts';
import type { EventName } from '../../model/events.ts';
import { psQuote, shQuote } from '../../util/quote.ts';
import * as captured from './payloads/index.ts';
import { transcriptLines } from './replayed-transcript.ts';
import { connectTerminal } from './terminal.ts';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  // The "Executing Hook" line would keep the screen busy for seconds.
  hooksConfig: { notifications: false },
};
const LOAD_PROBLEM = /\[(?:WARN|ERROR)\] (.*(?:Failed to load|Invalid|Skipping extension|Discarding).*)/g;

export const driver: Driver = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  executable: 'gemini',
  api: geminiApi,
  tools: {
    Bash: ({ command, description }) => ({ name: 'run_shell_command', input: { command, description } }),
    Write: toolNamed('write_file'),
    Edit: ({ replace_all, ...input }) => ({
      name: 'replace',
      input: { ...input, instruction: 'Replace the text.', allow_multiple: replace_all },
    }),
    Read: ({ file_path }) => ({ name: 'read_file', input: { file_path } }),
    Glob: ({ pattern, path }) => ({ name: 'glob', input: { pattern, dir_path: path } }),
    Grep: ({ pattern, path, glob }) => ({
      name: 'grep_search',
      input: { pattern, dir_path: path, include_pattern: glob },
    }),
    Agent: ({ prompt, subagent_type = 'generalist' }) => ({
      name: 'invoke_agent',
      input: { agent_name: subagent_type, prompt },
      answer: (response) => ({ name: 'complete_task', input: { result: { response } } }),
    }),
    mcp: ({ server, tool }, input) => ({ name: `mcp_${server}_${tool}`, input }),
  },

  async configure({ home, modelUrl }) {
    await fs.outputJson(join(home, '.gemini/settings.json'), SETTINGS);
    return {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    };
  },

  // The copy that `extensions install` makes, without the seconds that it takes.
  install: (run) => installByCopy(run, '.gemini/extensions', 'gemini-extension.json'),

  async connect(run, actions, resume) {
    const args = [
      ...['-m', 'gemini-2.5-flash'],
      ...(run.permissions === 'granted' ? ['--yolo'] : []),
      ...(run.trustProject ? [] : ['--skip-trust']),
      ...(resume ? ['--resume', 'latest'] : []),
    ];
    const logFile = join(run.home, '.gemini/debug.log');
    await fs.outputFile(logFile, '');
    const log = () => fs.readFileSync(logFile, 'utf8');
    const env = { GEMINI_DEBUG_LOG_FILE: logFile, GEMINI_CLI_TRUST_WORKSPACE: run.trustProject ? 'true' : '' };
    const prompt = run.permissions === 'granted' ? lonePrompt(actions) : undefined;
    const terminalEnv = { ...env, TERM: 'xterm-256color', COLORTERM: 'truecolor' };
    const connection =
      prompt === undefined
        ? await connectTerminal(run.start(args, terminalEnv, { terminal: true }), run, log)
        : oneShot(async () => {
            const { stderr } = await run.start([`--prompt=${prompt}`, ...args], env).finish();
            run.report.notices.push(...captures(stderr, /^(?:Hook system message|.*Agent execution \w+): (.*)/gm));
          });
    return {
      act: connection.act,
      async close() {
        await connection.close();
        run.report.problems.push(...captures(log(), LOAD_PROBLEM));
      },
    };
  },

  async inspect({ report }, body) {
    const activate = declarations(body).find((tool) => tool.name === 'activate_skill');
    report.skills.push(...(activate?.parametersJsonSchema.properties.name.enum ?? []));
    const system = textsOf(body?.systemInstruction.parts).join('\n');
    report.agents.push(...captures(system, /^- (\S+) -> /gm));
  },
};

export const replay = commandReplay({
  owns: ({ hook_event_name = '', tool_name = '', timestamp }) =>
    typeof timestamp === 'string' ||
    /^(Before|After|PreCompress)/.test(hook_event_name) ||
    tool_name === 'run_shell_command',
  refusal: /Tool execution blocked:/,
  unknownTool: /^Tool "\S+" not found/,
  serverFiles: ['gemini-extension.json'],
  addMcpServers: mcpServersIn('.gemini/settings.json'),
  projectFile: '.gemini/settings.json',
  transcript: (id) => `.gemini/tmp/project/chats/session-${id}.jsonl`,
  transcriptLines,
  call: callsOf(driver, {
    WebFetch: ({ url, prompt = '' }) => ({ name: 'web_fetch', input: { prompt: `${prompt} ${url}`.trim() } }),
    WebSearch: toolNamed('google_web_search'),
    TodoWrite: toolNamed('write_todos'),
    Skill: ({ skill }) => ({ name: 'activate_skill', input: { name: skill } }),
  }),
  captured,
  translate,

  hooksFile(root) {
    const { name, version } = readJson(root, 'gemini-extension.json');
    if (!/^[A-Za-z0-9-]+$/.test(name ?? '') || !version) throw new Error('its manifest lacks a valid name or version');
    return join(root, 'hooks/hooks.json');
  },

  matches({ matcher }, { tool_name, source, trigger, reason }) {
    if (!matcher || matcher === '*') return true;
    return tool_name ? regexMatches(matcher, tool_name) : matcher === (source ?? trigger ?? reason ?? matcher);
  },

  launch({ type, command, env = {}, timeout = 60_000, root }, { id, project }) {
    if (type !== 'command') return undefined;
    const own = Object.entries<string>(env).map(([name, value]) => [name, paste(value, { extensionPath: root })]);
    // The unbraced project variables are pasted in already quoted.
    const lineWith = (quote: (text: string) => string) =>
      paste(command, { extensionPath: root }).replace(/\$(GEMINI|CLAUDE)_PROJECT_DIR/g, () => quote(project));
    const folders = { GEMINI_PROJECT_DIR: project, GEMINI_CWD: project, CLAUDE_PROJECT_DIR: project };
    return {
      argv: ['/bin/bash', '-c', lineWith(shQuote)],
      powershell: lineWith(psQuote),
      env: { ...folders, GEMINI_SESSION_ID: id, ...Object.fromEntries(own) },
      timeoutMs: timeout,
    };
  },

  launchServer: (server, { root, project, env }) =>
    serverLaunch(server, server.cwd ?? project, { extensionPath: root, workspacePath: project }, env),

  toolOutput: ({ tool_response: { error, llmContent } }) => error?.message ?? textsOf(llmContent).join('\n'),
  blockedOutput: (reason) => reason,

  read(event, { exitCode, stdout, stderr, payload }) {
    const text = stdout.trim() || stderr.trim();
    // The exit code counts only when the text is not JSON.
    const plain = exitCode === 0 || exitCode === 1 ? { systemMessage: text } : { decision: 'deny', reason: text };
    return text ? readAnswer(event, jsonObject(text) ?? plain, payload.tool_response?.error) : {};
  },
});

function readAnswer(event: string, answer: Json, toolError: unknown): Reading {
  const { decision, reason, hookSpecificOutput: own = {} } = answer;
  const canRefuse = /^(Before|After)(Agent|Tool)$/.test(event);
  const denies = canRefuse && (decision === 'deny' || decision === 'block');
  const halts = canRefuse && answer.continue === false;
  const takesContext = /^(SessionStart|BeforeAgent)$/.test(event) || (event === 'AfterTool' && !denies && !toolError);
  const beforeTool = event === 'BeforeTool';
  return {
    context: takesContext && own.additionalContext,
    message: !answer.suppressOutput && answer.systemMessage,
    // A halt also keeps the tool from running.
    deny: denies ? reason || true : beforeTool && halts,
    ask: beforeTool && decision === 'ask' && (reason || true),
    halt: halts && (answer.stopReason || true),
    input: beforeTool ? own.tool_input : undefined,
  };
}

function translate(event: EventName, { hook_event_name, ...fields }: Json): PayloadRecipe | undefined {
  const { call, output, source, reason } = fields;
  const { server, tool } = mcpToolOf(fields.tool_name) ?? {};
  const common = { ...fields, timestamp: new Date().toISOString(), tool_name: call?.name, tool_input: call?.input };
  const added = tool && { mcp_context: { server_name: server, tool_name: tool } };
  const from = (native: keyof typeof captured, more?: Json) => ({ native, values: { ...common, ...more }, added });
  const notice = from('Notification', { notification_type: 'ToolPermission', details: {} });

  const recipes: Partial<Record<EventName, PayloadRecipe>> = {
    SessionStart: /^(startup|resume|clear)$/.test(source) ? from('SessionStart') : undefined,
    UserPromptSubmit: from('BeforeAgent'),
    PreToolUse: from('BeforeTool'),
    PostToolUse: from('AfterTool', { tool_response: toolResponse(call?.name, output, false) }),
    PostToolUseFailure: from('AfterTool', { tool_response: toolResponse(call?.name, output, true) }),
    Stop: from('AfterAgent', { prompt_response: fields.last_assistant_message }),
    PreCompact: from('PreCompress'),
    Notification: fields.notification_type === 'permission_prompt' ? notice : undefined,
    SessionEnd: from('SessionEnd', { reason: /^(clear|logout)$/.test(reason) ? reason : 'exit' }),
  };
  return recipes[event];
}

function toolResponse(tool = '', output: string, failed: boolean): Json {
  const untrusted = (text: string) => `<untrusted_context>\n${text}\n</untrusted_context>`;
  if (tool.startsWith('mcp_') && !failed) return { llmContent: [{ text: untrusted(output) }], returnDisplay: output };
  if (tool !== 'run_shell_command')
    return { llmContent: output, returnDisplay: output, error: failed ? { message: output } : undefined };
  const lines = [`Output: ${output || '(empty)'}`, ...(failed ? ['Exit Code: 1'] : []), 'Process Group PGID: 1'];
  return { llmContent: untrusted(lines.join('\n')), returnDisplay: output };
}
