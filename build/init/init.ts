import path from 'node:path';
import fs from 'fs-extra';
import { realPath } from '../adapter/installs/records.ts';
import { DEFAULT_HOSTS } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError } from '../model/diagnostic.ts';
import { asObject, asText } from '../model/json.ts';
import { lockPath } from '../output/lock.ts';
import { addNewFiles, extendFile, linkSelf } from '../output/user-files.ts';
import { buildInMemory } from '../project/build.ts';
import { installPrePush } from '../release/install-hook.ts';
import { locateProject, SOURCE_DIR } from '../source/registry/locate.ts';
import { readYaml } from '../source/registry/yaml.ts';
import { isInside, relativePath } from '../util/paths.ts';
import { archiveRules, IGNORE_FILE, ignoredAmong, unignoreRules, withRules } from './ignore.ts';
import { installedPackage, planScaffold, pluginName, type Scaffold } from './scaffold.ts';
import { PACKAGE_FILE, planScripts } from './scripts.ts';

export interface InitResult {
  /** Relative to the project. */
  created: string[];
  /** Files of the user's that gained lines. */
  updated: string[];
  /** What was decided for the user, and why. */
  notes: string[];
  /** The commands to run next, in order. */
  next: string[];
  /** Faults of files that were in the source folder already. */
  diagnostics: Diagnostic[];
}

/** Makes `dir` a project that builds and passes its cases. It asks nothing, and loses nothing that is there. */
export async function init(options: { dir: string; name?: string; hosts?: string[] }): Promise<InitResult> {
  const dir = realPath(options.dir);
  const hosts = options.hosts ?? DEFAULT_HOSTS;
  const registry = existingRegistry(dir);
  const scripts = planScripts(dir);
  const hint = asText(scripts.current.name)?.replace(/^@.*\//, '') || path.basename(dir);
  const name = pluginName(options.name, hint, hosts);
  const installed = installedPackage(dir, 'hookwright');
  const packageDir = installed ?? path.join(dir, 'node_modules/hookwright');
  const scaffold = registry ? undefined : await planScaffold(dir, name, hosts, packageDir);

  const result: InitResult = { created: [], updated: [], notes: [], next: [], diagnostics: [] };
  const { created, updated, notes } = result;
  const extend = (file: string, text: Buffer | string) => {
    (fs.existsSync(path.join(dir, file)) ? updated : created).push(file);
    extendFile(dir, file, text);
  };
  const files = Object.entries(scaffold?.files ?? {}).map(([file, content]) => ({ path: file, content }));
  const exceptions = scaffold
    ? await addNewFiles(dir, files, () => exceptionsFor(dir, scaffold, result.diagnostics))
    : [];
  created.push(...files.map((file) => file.path));
  if (registry) notes.push(`${registry} is there already, so no hooks were added.`);
  if (scaffold && scaffold.out !== 'dist')
    notes.push(`The plugins are built into ${scaffold.out}/: they must be committed, and dist/ is taken or ignored.`);
  if (scripts.text) extend(PACKAGE_FILE, scripts.text);
  notes.push(...scripts.notes);

  const rules = (await ignoredAmong(dir, ['node_modules/'])).length ? [] : ['node_modules/'];
  rules.push(...(await archiveRules(dir)));
  if (exceptions.length) rules.push('# Users install the plugins from these files.', ...exceptions);
  if (rules.length) extend(IGNORE_FILE, withRules(dir, rules));

  if (!installed) {
    const link = linkSelf(dir)
      ? 'node_modules/hookwright links to the copy that you ran, until the next `npm install`.'
      : 'This disk takes no links, so node_modules has no hookwright, and your editor lacks its types.';
    notes.push(`${link} To make it a dependency, run \`npm install --save-dev\` with its tarball or git URL.`);
  }
  notes.push((await installPrePush(dir)).message);
  const run = (command: string) =>
    scripts.names[command] ? `npm run ${scripts.names[command]}` : `npx --no hookwright ${command}`;
  result.next = ['generate', 'test', 'verify', 'doctor'].map(run);
  return result;
}

/** This folder's own registry. Throws if the folder is part of another project's source. */
function existingRegistry(dir: string): string | undefined {
  let found: ReturnType<typeof locateProject>;
  try {
    found = locateProject(dir);
  } catch (cause) {
    if (cause instanceof HookwrightError && cause.diagnostics[0]?.code === 'no-registry') return undefined;
    throw cause;
  }
  const source = path.dirname(found.registryFile);
  if (!isInside(source, dir) && found.dir !== dir) return undefined;
  const file = relativePath(found.dir, found.registryFile);
  // Other tools have a registry.yaml too.
  if (!file.startsWith(`${SOURCE_DIR}/`) && !looksLikeOurs(found.registryFile)) return undefined;
  if (found.dir === dir) return file;
  throw new HookwrightError([
    error(
      'usage',
      `This folder is in the source of the project in ${found.dir}.`,
      'Run `hookwright init` there, or outside it.',
    ),
  ]);
}

function looksLikeOurs(file: string): boolean {
  try {
    const { name, version, hooks, plugins } = asObject(readYaml(file, file).value);
    return Boolean(hooks || plugins || (name && version));
  } catch {
    // A broken one of ours must not be hidden by a second.
    return /^(hooks|plugins):/m.test(fs.readFileSync(file, 'utf8'));
  }
}

/** Ignore rules would otherwise keep part of the source or output from users, and fail `check`. */
async function exceptionsFor(dir: string, { files, out }: Scaffold, diagnostics: Diagnostic[]): Promise<string[]> {
  try {
    // The scaffold counts as tracked, since the exceptions that let git take it are not written yet.
    const tracked = new Map(Object.keys(files).map((file) => [file, false]));
    const { plan } = await buildInMemory(dir, { tracked });
    const output = [...plan.files, ...plan.shared.filter((file) => file.wanted)].map((file) => file.path);
    return await unignoreRules(dir, [...Object.keys(files), ...output, lockPath(out)], out);
  } catch (cause) {
    if (!(cause instanceof HookwrightError)) throw cause;
    diagnostics.push(...cause.diagnostics);
    return [];
  }
}
