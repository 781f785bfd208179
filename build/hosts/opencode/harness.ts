import { join } from 'node:path';
import fs from 'fs-extra';
import { openAiChat } from '../../adapter/harness/model-apis/openai-chat.ts';
import { callsAny, toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Driver, Json, Run } from '../../adapter/harness/real/types.ts';
import { extensionReplay } from '../../adapter/harness/replay/extensions.ts';
import { callsOf } from '../../adapter/harness/replay/inputs.ts';
import { packageRoot } from '../../util/package-root.ts';
import { translate } from './replayed-events.ts';
import { transcriptLines } from './replayed-transcript.ts';

const CONFIG_FOLDER = '.config/opencode';
const CONFIG = `${CONFIG_FOLDER}/opencode.json`;
const USER_PLUGIN = 'opencode-user.mjs';
/** By default OpenCode asks about these: a folder outside the project, a repeated call, and reading `.env`. */
const NEVER_ASKED = { external_directory: 'allow', doom_loop: 'allow', read: 'allow' };

export const driver: Driver = {
  name: 'opencode',
  package: 'opencode-ai',
  version: '1.19.5',
  executable: 'opencode',
  binary: `opencode-${process.platform}-${process.arch}/bin/opencode`,
  api: openAiChat(),
  tools: {
    Bash: ({ command }) => ({ name: 'bash', input: { command } }),
    Write: ({ file_path, content }) => ({ name: 'write', input: { filePath: file_path, content } }),
    Edit: ({ file_path, old_string, new_string, replace_all }) => ({
      name: 'edit',
      input: { filePath: file_path, oldString: old_string, newString: new_string, replaceAll: replace_all },
    }),
    Read: ({ file_path, ...range }) => ({ name: 'read', input: { filePath: file_path, ...range } }),
    Glob: toolNamed('glob'),
    Grep: ({ pattern, path, glob }) => ({ name: 'grep', input: { pattern, path, include: glob } }),
    Agent: ({ prompt, description = 'A task', subagent_type = 'general' }) => ({
      name: 'task',
      input: { prompt, description, subagent_type: subagent_type === 'general-purpose' ? 'general' : subagent_type },
    }),
    patch: (patchText) => ({ name: 'apply_patch', input: { patchText } }),
    mcp: ({ server, tool }, input) => ({ name: `${server}_${tool}`.replace(/[^\w-]/g, '_'), input }),
  },
  conflict: (steps) =>
    steps.some((step) => 'patch' in step) && callsAny(steps, ['Write', 'Edit'])
      ? 'OpenCode gives a model either apply_patch, or write and edit'
      : undefined,

  async configure({ home, modelUrl }) {
    const model = { limit: { context: 200_000, output: 4000 } };
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1`, apiKey: 'dummy' },
      models: { scripted: model, 'gpt-5': model },
    };
    await fs.outputJson(join(home, CONFIG), {
      model: 'scripted/scripted',
      provider: { scripted },
      autoupdate: false,
      snapshot: false,
      agent: { title: { disable: true } },
      // By default the last turns are kept whole, and a short conversation would lose nothing.
      compaction: { tail_turns: 0 },
    });
    // Before it loads a plugin, OpenCode installs its SDK here, unless these two say that it has.
    await fs.ensureDir(join(home, CONFIG_FOLDER, 'node_modules'));
    const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
    await fs.writeJson(join(home, CONFIG_FOLDER, 'package-lock.json'), lock);
    return { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' };
  },

  // The entry that `opencode plugin --global` writes, without the seconds that it takes.
  install: async ({ home, plugins }) =>
    changeConfig(home, ({ plugin = [] }) => ({ plugin: [...new Set([...plugin, ...plugins])] })),

  // `opencode run` takes one prompt and shows no message, and its server needs a port. So OpenCode is only kept
  // waiting, while a plugin of ours plays the user. It asks nobody whether to trust a project.
  async connect(run, _actions, resume) {
    await fs.copy(join(packageRoot, 'templates/testing', USER_PLUGIN), join(run.home, USER_PLUGIN));
    const host = run.start(['debug', 'wait'], variablesFor(run));
    host.listen(({ skills = [], agents = [], notice, problem }) => {
      run.report.skills.push(...skills);
      run.report.agents.push(...agents);
      if (notice) run.report.notices.push(notice);
      if (problem) run.report.problems.push(problem);
    });
    const act = async (action: object) => {
      host.send(action);
      await host.until(({ done }) => done);
    };
    await host.until(({ skills }) => skills);
    if (resume) await act({ resume });
    return { act, close: host.finish };
  },
};

function variablesFor({ home, steps, permissions }: Run): Record<string, string> {
  const asks = permissions === 'ask';
  const config = {
    plugin: [join(home, USER_PLUGIN)],
    permission: { ...NEVER_ASKED, ...(asks && { bash: 'ask', edit: 'ask' }) },
    // Only a model with such a name gets apply_patch.
    model: steps.some((step) => 'patch' in step) ? 'scripted/gpt-5' : undefined,
  };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), SCRIPTED_USER_IS_ASKED: asks ? '1' : '' };
}

function changeConfig(home: string, change: (config: Json) => object): void {
  const config = fs.readJsonSync(join(home, CONFIG));
  fs.writeJsonSync(join(home, CONFIG), { ...config, ...change(config) });
}

export const replay = extensionReplay({
  owns: (payload) => !('hook_event_name' in payload) && Boolean(payload.event?.type ?? payload.input?.sessionID),
  declined: /with the following feedback: The user refused\./,
  unknownTool: /Model tried to call unavailable tool/,
  toolPrograms: { Glob: 'rg', Grep: 'rg' },
  addMcpServers(home, servers) {
    const local = Object.entries(servers).map(([name, { command, args }]) => [
      name,
      { type: 'local', command: [command, ...args] },
    ]);
    changeConfig(home, () => ({ mcp: Object.fromEntries(local) }));
  },
  serverFiles: ['hookwright/mcp-servers.json'],
  transcriptLines,
  standIn: 'opencode.mjs',
  projectList: {
    file: 'opencode.json',
    extensions: ({ plugin = [] }) => plugin.filter((entry: unknown) => /^\..*\.mjs$/.test(String(entry))),
  },
  pluginList: { file: 'package.json', extensions: ({ exports }) => [exports['./server']] },
  transcript: (id) => `.local/share/opencode/${id}.jsonl`,
  startsProcess: (source) => source === 'startup' || source === 'resume',
  call: callsOf(driver, {
    Skill: ({ skill }) => ({ name: 'skill', input: { name: skill } }),
    WebFetch: ({ url }) => ({ name: 'webfetch', input: { url } }),
    WebSearch: toolNamed('websearch'),
    TodoWrite: toolNamed('todowrite'),
  }),
  translate,
});
