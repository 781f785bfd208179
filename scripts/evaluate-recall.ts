// Measures the `memory` plugin's recall on a vault of your own, beside the top three of plain MiniSearch.
//
//   npx tsx scripts/evaluate-recall.ts VAULT PROMPTS [--built]
//
// PROMPTS is a JSON or YAML map from each prompt to the notes that answer it, by their paths in the vault without
// `.md`. An empty list marks a prompt that should get no note. With `--built`, each prompt goes through the plugin
// in dist/claude as Claude Code would call it, which is slower. The vault is only read.

import { spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import fs from 'fs-extra';
import MiniSearch from 'minisearch';
import { parse } from 'yaml';
import { z } from 'zod';
import { callHook } from '../build/index.ts';
import recall from '../src-hooks/memory/hooks/recall.ts';
import { scanVault } from '../src-hooks/memory/src/search/scan.ts';
import { hookCall } from './bench/calls.ts';

/** Gives the names of the notes for a prompt. */
type Finder = (prompt: string) => string[] | Promise<string[]>;

const packageRoot = path.join(import.meta.dirname, '..');
const { values, positionals } = parseArgs({ options: { built: { type: 'boolean' } }, allowPositionals: true });
const [vault, promptsFile] = positionals.map((name) => path.resolve(name));
if (!vault || !promptsFile || !fs.existsSync(vault) || !fs.existsSync(promptsFile)) {
  console.error('Give an existing folder and file: npx tsx scripts/evaluate-recall.ts VAULT PROMPTS [--built]');
  process.exit(2);
}

const expected = z.record(z.string(), z.array(z.string())).parse(parse(fs.readFileSync(promptsFile, 'utf8')));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'evaluate-recall-'));
try {
  console.table({
    memory: await grade(values.built ? builtHook(vault) : handler(vault)),
    MiniSearch: await grade(miniSearch(vault)),
  });
} finally {
  fs.removeSync(scratch);
}

async function grade(find: Finder) {
  const counts = { questions: 0, found: 0, unanswered: 0, unrelated: 0, disturbed: 0 };
  for (const [prompt, wanted] of Object.entries(expected)) {
    const given = await find(prompt);
    if (wanted.length === 0) {
      counts.unrelated++;
      if (given.length > 0) counts.disturbed++;
    } else {
      counts.questions++;
      if (given.length === 0) counts.unanswered++;
      if (given.some((name) => wanted.includes(name))) counts.found++;
    }
  }
  const share = (part: number, all: number) => `${part} of ${all} (${((100 * part) / (all || 1)).toFixed(1)}%)`;
  return {
    'right note': share(counts.found, counts.questions),
    'no note': share(counts.unanswered, counts.questions),
    'unrelated prompts with a note': share(counts.disturbed, counts.unrelated),
  };
}

function handler(vault: string): Finder {
  const registry = path.join(packageRoot, 'src-hooks/memory/registry.yaml');
  const options = { registry, dataDir: scratch, config: { vault } };
  return async (prompt) => linksIn((await callHook('UserPromptSubmit', recall, { prompt }, options))?.context);
}

function builtHook(vault: string): Finder {
  fs.outputJsonSync(path.join(scratch, '.config/memory/config.json'), { vault });
  const plugin = path.join(packageRoot, 'dist/claude/memory');
  return (prompt) => {
    const { command, cwd, env, input } = hookCall('claude', plugin, 'UserPromptSubmit', scratch, { prompt });
    const [program = '', ...args] = command;
    const { stdout } = spawnSync(program, args, {
      cwd,
      input,
      env: { PATH: process.env.PATH, HOME: scratch, ...env },
      encoding: 'utf8',
    });
    return linksIn(stdout && JSON.parse(stdout).hookSpecificOutput?.additionalContext);
  };
}

function miniSearch(vault: string): Finder {
  const index = new MiniSearch({ fields: ['id', 'text'] });
  for (const file of scanVault(vault).keys()) {
    index.add({ id: file.slice(0, -3), text: fs.readFileSync(path.join(vault, file), 'utf8') });
  }
  return (prompt) =>
    index
      .search(prompt)
      .slice(0, 3)
      .map(({ id }) => id);
}

function linksIn(context: string | undefined): string[] {
  return Array.from((context ?? '').matchAll(/^\[\[(.*)\]\] \(.*\):$/gm), ([, name = '']) => name);
}
