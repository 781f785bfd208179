import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import glob from 'fast-glob';
import { chatWire } from '../driving/chat-wire.ts';
import { captures, textsOf } from '../driving/content.ts';
import { jsonLines } from '../driving/process.ts';
import { everyStep } from '../driving/steps.ts';
import type { Driver, Json, Run } from '../driving/types.ts';
import { connectAcp } from './driver-acp.ts';

const ABOUT_PLUGINS = /plugin|hook|skill|agent|mcp|matcher/i;
/** What a clean run logs too, and what a hook decided. */
const ROUTINE = /reload managed hooks|no configured processor|blocked by hook/;

export const driver: Driver = {
  name: 'copilot',
  package: '@github/copilot',
  version: '1.0.102',
  executable: 'copilot',
  wire: chatWire(/^Please create a detailed summary of the conversation/),
  tools: {
    Bash: ({ command, description = 'Run a command' }) => ({ name: 'bash', input: { command, description } }),
    Write: ({ file_path, content }) => ({ name: 'create', input: { path: file_path, file_text: content } }),
    Edit: ({ file_path, old_string, new_string }) => ({
      name: 'edit',
      input: { path: file_path, old_str: old_string, new_str: new_string },
    }),
    Read: ({ file_path }) => ({ name: 'view', input: { path: file_path } }),
    Glob: ({ pattern, path }) => ({ name: 'glob', input: { pattern, paths: path } }),
    Grep: ({ pattern, path, glob }) => ({ name: 'grep', input: { pattern, paths: path, glob } }),
    Agent: ({ prompt, description = 'Subtask', subagent_type = 'general-purpose' }) => ({
      name: 'task',
      input: { prompt, description, agent_type: subagent_type, name: 'subtask', mode: 'sync' },
    }),
    mcp: ({ server, tool }, input) => ({ name: `${server}-${tool}`.replace(/[^\w-]/g, '-'), input }),
    patch: (input) => ({ name: 'apply_patch', input }),
  },

  configure: async ({ modelUrl, cache }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'scripted',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    // Without it, each fresh HOME gets its own 235 MB unpack.
    COPILOT_PKG_CACHE_HOME: cache,
  }),

  async connect(run, actions, resume) {
    const args = [
      ...run.plugins.flatMap((folder) => ['--plugin-dir', folder]),
      ...(run.permissions === 'granted' ? ['--allow-all'] : []),
    ];
    const env = {
      // The model's name picks the tools: this one has apply_patch in place of create and edit.
      ...(everyStep(run.steps).some((step) => 'patch' in step) && { COPILOT_MODEL: 'gpt-5.4' }),
      ...(run.trustProject && { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' }),
    };
    const [only, ...more] = actions;
    if (!only || more.length || !('prompt' in only)) {
      return connectAcp(run.start(['--acp', ...args], env), run, resume);
    }
    return {
      async act() {
        const once = [`--prompt=${only.prompt}`, ...args, ...(resume ? ['--continue'] : [])];
        const { stdout } = await run.start(once, env).finish();
        run.report.notices.push(...captures(stdout, /^[●!] (.*)/gm));
      },
      async close() {},
    };
  },

  async inspect(run, body) {
    const { report } = run;
    const logged = captures(await readAll(run, 'logs/*.log'), /^\S+ \[(?:ERROR|WARNING)\] (.*)/gm);
    report.problems.push(...logged.filter((line) => ABOUT_PLUGINS.test(line) && !ROUTINE.test(line)));
    for (const { type, data } of jsonLines(await readAll(run, 'session-state/*/events.jsonl'))) {
      if (/^session\.(info|warning|error)$/.test(type)) report.notices.push(data.message);
    }
    const task = body?.tools.find((tool: Json) => tool.function?.name === 'task');
    report.agents.push(...(task?.function.parameters.properties.agent_type.enum ?? []));
    report.skills.push(...captures(textsOf(body?.messages).join('\n'), /<skill>\s*<name>(.*?)<\/name>/g));
  },
};

async function readAll({ home }: Run, pattern: string): Promise<string> {
  const files = await glob(pattern, { cwd: join(home, '.copilot'), absolute: true });
  return (await Promise.all(files.sort().map((file) => readFile(file, 'utf8')))).join('\n');
}
