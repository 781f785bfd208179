import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { captures } from '../driving/content.ts';
import type { Driver, Json } from '../driving/types.ts';
import { declarations, wire } from './model.ts';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

export const driver: Driver = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  executable: 'gemini',
  wire,
  tools: {
    Bash: ({ command, description }) => ({ name: 'run_shell_command', input: { command, description } }),
    Write: (input) => ({ name: 'write_file', input }),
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
  async install({ home, plugins }) {
    for (const folder of plugins) {
      const manifest = await fs.readJson(join(folder, 'gemini-extension.json')).catch(() => undefined);
      const target = join(home, '.gemini/extensions', basename(manifest?.name ?? folder));
      await fs.remove(target);
      await fs.copy(folder, target);
    }
  },

  lacks: { compact: 'only its terminal UI can', clear: 'only its terminal UI can', ask: 'only its terminal UI asks' },

  async connect(run, _actions, resume) {
    const args = ['-m', 'gemini-2.5-flash', '--yolo', ...(run.trustProject ? [] : ['--skip-trust'])];
    const env = run.trustProject ? undefined : { GEMINI_CLI_TRUST_WORKSPACE: '' };
    let again = resume;
    return {
      async act(action) {
        if (!('prompt' in action)) return;
        const once = [`--prompt=${action.prompt}`, ...args, ...(again ? ['--resume', 'latest'] : [])];
        again = true;
        const { stderr } = await run.start(once, env).finish();
        run.report.notices.push(...captures(stderr, /^Hook system message: (.*)/gm));
        run.report.problems.push(...captures(stderr, /^(.*(?:Failed to load|Invalid hook|Skipping extension).*)/gm));
      },
      async close() {},
    };
  },

  async inspect({ report }, body) {
    const choices = (name: string, key: string) =>
      declarations(body).find((tool: Json) => tool.name === name)?.parametersJsonSchema.properties[key].enum ?? [];
    report.skills.push(...choices('activate_skill', 'name'));
    report.agents.push(...choices('invoke_agent', 'agent_name'));
  },
};
