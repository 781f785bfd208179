import path from 'node:path';
import fs from 'fs-extra';
import type { JsonObject } from '../model/hook.ts';
import { isObject, prettyJson } from '../model/json.ts';
import type { OptionDef } from '../model/options.ts';
import { isInside } from '../util/paths.ts';
import { wholeSession } from './cases/session.ts';
import type { Case, CaseStep } from './cases/types.ts';
import { withEnvProbes } from './env-probe.ts';
import { wireProject } from './install.ts';
import type { CaseSession, Scene, TestTarget } from './types.ts';
import { windowsVariables, withForwardSlashes } from './windows.ts';

const GIT_CONFIG = '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n';

/** The case with the scene's folders in place of `{{project}}` and `{{home}}`. */
export function placeCase(written: Case, { project, home }: Scene): Case {
  const fill = (value: unknown): unknown => {
    if (typeof value === 'string')
      return value.replace(/\{\{(project|home)\}\}/g, (_, name) =>
        withForwardSlashes(name === 'home' ? home : project),
      );
    if (Array.isArray(value)) return value.map(fill);
    return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item)])) : value;
  };
  const absolute = (step: CaseStep): CaseStep => {
    const { kind, value, input } = step;
    const resolved = (tool: unknown, { file_path, ...rest }: JsonObject) =>
      typeof file_path === 'string' && !String(tool).startsWith('mcp__')
        ? { file_path: path.resolve(project, file_path), ...rest }
        : undefined;
    const inner = isObject(input.tool_input) && resolved(input.tool_name, input.tool_input);
    return {
      ...step,
      input: kind === 'tool' ? (resolved(value, input) ?? input) : inner ? { ...input, tool_input: inner } : input,
    };
  };
  const filled = fill(written) as Case;
  return { ...filled, steps: filled.steps.map(absolute) };
}

/** A path of a case: in the project, or in HOME after `~/`. */
export const splitPath = (file: string, { project, home }: Scene): [folder: string, rest: string] =>
  file.startsWith('~/') ? [home, file.slice(2)] : [project, file];

/** Fills the scene as the case asks, and installs the plugin. Throws if the case's own set-up fails. */
export async function prepare(placed: Case, target: TestTarget, scene: Scene): Promise<CaseSession> {
  const { root, home, project } = scene;
  const { entries } = target;
  const bin = path.join(root, 'bin');
  const own = Object.entries(placed.env ?? {}).map(([name, value]) => [name, String(value)]);
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: path.join(root, 'tmp'),
    ...windowsVariables(home, path.join(root, 'tmp')),
    LANG: 'C.UTF-8',
    PATH: placed.bare ? bin : `${bin}${path.delimiter}${scene.path}`,
    HOOKWRIGHT_TRACE: path.join(root, 'trace.jsonl'),
    ...Object.fromEntries(own),
  };

  // All that git needs of an empty repository, without the time that starting it takes.
  for (const folder of ['objects', 'refs']) fs.mkdirSync(path.join(project, '.git', folder), { recursive: true });
  fs.writeFileSync(path.join(project, '.git/HEAD'), 'ref: refs/heads/main\n');
  fs.writeFileSync(path.join(home, '.gitconfig'), GIT_CONFIG);

  const onlyProject = entries.some(({ hooks }) => hooks.some(({ scope }) => scope === 'project'));
  const { copies = onlyProject ? ['plugin', 'project'] : ['plugin'] } = placed;
  const wiring = copies.includes('project') ? wireProject(target, project) : [];
  if (wiring.length)
    fs.outputFileSync(path.join(project, '.git/info/exclude'), wiring.map((file) => `/${file}\n`).join(''));

  for (const [file, text] of Object.entries(placed.files ?? {}))
    fs.outputFileSync(path.join(...splitPath(file, scene)), text);
  for (const [name, text] of Object.entries(placed.programs ?? {}))
    fs.outputFileSync(path.join(bin, name), text.startsWith('#!') ? text : `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const wired = wiring.length > 0;
  writeSettings(placed, target, scene, { env, wired });
  if (placed.setup) {
    const { exitCode, stderr, timedOut } = await scene.exec(['/bin/sh', '-ec', placed.setup], env);
    if (exitCode !== 0)
      throw new Error(`Its setup ${timedOut ? 'timed out' : `exited with ${exitCode}`}. ${stderr.trim()}`);
  }
  return {
    steps: withEnvProbes(wholeSession(placed.steps, placed.stopsEndTurns), root),
    root: copies.includes('plugin') ? scene.install() : undefined,
    wired,
    env,
    asks: placed.permissions === 'ask',
  };
}

/**
 * Sets `config` and `options` as a user would: through the host if it asks for options, and else in config.json, which
 * is also all that a project's own hooks see. An option that no user may set goes into the repository's file.
 */
function writeSettings(
  { config, options = {} }: Case,
  { plugin, replay }: TestTarget,
  scene: Scene,
  { env, wired }: Pick<CaseSession, 'env' | 'wired'>,
): void {
  const { name } = plugin.meta;
  const optionsWhere = (holds: (declared?: OptionDef) => unknown) => {
    const chosen = Object.entries(options).filter(([key]) => holds(plugin.options[key]));
    return chosen.length ? Object.fromEntries(chosen) : undefined;
  };
  const locked = optionsWhere((option) => option?.locked);
  if (locked) fs.outputFileSync(path.join(scene.project, `.agents/${name}.json`), prettyJson(locked));
  const answers = optionsWhere((option) => !option?.locked);
  if (answers) replay.setOptions?.(scene.home, name, answers);

  const inFile = replay.setOptions && !wired ? undefined : optionsWhere((option) => option && !option.locked);
  if (!config && !inFile) return;
  const folder = path.resolve(scene.home, env.XDG_CONFIG_HOME ?? '.config');
  if (!isInside(scene.root, folder))
    throw new Error('With `config` or `options`, XDG_CONFIG_HOME must be under {{home}}.');
  fs.outputFileSync(path.join(folder, name, 'config.json'), prettyJson({ ...config, ...inFile }));
}
