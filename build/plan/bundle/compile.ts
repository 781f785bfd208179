import path from 'node:path';
import type * as Esbuild from 'esbuild';
import { type Diagnostic, error, warning } from '../../model/diagnostic.ts';
import type { Plugin } from '../../model/plugin.ts';
import { JS_OR_TS } from '../../util/paths.ts';
import { type Assets, findAssets } from './assets/assets.ts';
import { findNativeAddons } from './assets/warnings.ts';
import { keepBareImports } from './bare-imports.ts';
import { clonedData, findPrivateInputs, inputFile, ownInputs } from './inputs.ts';
import { libImports } from './libs.ts';
import { asksLocation, locationDefines, ownLocations } from './locations.ts';
import { diagnose } from './messages.ts';
import { packagesInOwnEntries, usesSharedGuard } from './own-entries.ts';
import { type BundledPackage, bundledPackages, packageFolderOf, readPackage } from './packages.ts';
import { settingsFor } from './settings.ts';

export interface BundleOptions {
  /** More folders to look for packages in, for a tree that has no node_modules of its own. */
  nodePaths?: string[];
  /** Collects the project's npm packages that end up in a bundle. */
  bundled?: BundledPackage[];
  /** Collects the absolute path of each file that a bundle is made from, assets and tsconfig.json included. */
  inputFiles?: Set<string>;
}

/** One file of bundled code, and what must ship with it. */
export interface Bundle {
  code: string;
  /** The packages' files that it reads at run time. `source` is absolute. */
  assets: { path: string; source: string }[];
  /** The npm packages that have code in it, or an asset. */
  packages: BundledPackage[];
  /** It takes `hookwright/guard` from the evaluator of `if`. */
  needsRules: boolean;
}

export interface Compiled {
  /** One for each entry point, in their order. None after an error. */
  bundles: Bundle[];
  /** For each bundled module, the absolute paths of what it imports and of its assets. */
  imports: Map<string, string[]>;
}

export interface CompileJob {
  entryPoints: string[];
  /** The handlers or servers that the entry points stand for, as absolute paths. */
  entryFiles: string[];
  /** An `esm` bundle is a program, whose entry point is Node's main module. */
  format: 'cjs' | 'esm';
  plugins: Esbuild.Plugin[];
  /** The registry's key, where a fault that belongs to no file is reported. */
  section: 'hooks' | 'mcp';
}

// Go then collects garbage only near the limit, which spares a small build a sixth of its processor time.
const GO_SETTINGS = { GOGC: 'off', GOMEMLIMIT: '256MiB' };

const TARGET = 'node18';
const HOOKS_BY_ID = '// The hooks, by id';

let loading: Promise<typeof Esbuild> | undefined;

/** Bundles each entry point into one file, which must stand two folders deep in the plugin. None of their code runs. */
export async function compile(
  plugin: Plugin,
  job: CompileJob,
  projectDir: string,
  diagnostics: Diagnostic[],
  { nodePaths = [], bundled, inputFiles }: BundleOptions,
): Promise<Compiled> {
  if (!job.entryPoints.length) return { bundles: [], imports: new Map() };
  const esbuild = await loadBundler();
  const at = () => plugin.at(job.section);
  const libs = libImports(plugin);
  const settings = settingsFor(projectDir, job.entryFiles);
  const buildOnce = (extra: Esbuild.Plugin[]) =>
    esbuild.build({
      entryPoints: job.entryPoints.map((entry, index) => ({ in: entry, out: String(index) })),
      absWorkingDir: plugin.root,
      outdir: 'out',
      bundle: true,
      write: false,
      metafile: true,
      format: job.format,
      platform: 'node',
      target: TARGET,
      mainFields: ['module', 'main'],
      logLevel: 'silent',
      logLimit: 0,
      logOverride: { 'require-resolve-not-external': 'silent', 'ignored-bare-import': 'silent' },
      define: locationDefines,
      nodePaths,
      alias: libs.aliases(),
      tsconfigRaw: settings.ignoresTsconfig ? {} : undefined,
      plugins: [...job.plugins, ...extra],
    });
  const build = (extra: Esbuild.Plugin[]) => libs.build((last) => buildOnce([...extra, last]));
  const report = (messages: Esbuild.Message[], make: typeof error) => {
    for (const message of messages) diagnostics.push(diagnose(message, make, plugin, projectDir, at()));
  };

  try {
    let result = await build([]);
    report(result.warnings, warning);
    // Each of these plugins costs a call back for every file, so it joins only a build that has shown a need for it.
    const added: Esbuild.Plugin[] = [];
    const rebuildWith = async (needed: Esbuild.Plugin | undefined) => {
      if (!needed) return;
      added.unshift(needed);
      result = await build(added);
    };
    await rebuildWith(keepBareImports(plugin, result.metafile, libs.textOf));
    const modules = [...new Set(Object.values(result.metafile.outputs).flatMap((output) => modulesIn(output, plugin)))];
    diagnostics.push(...findNativeAddons(modules, plugin, at));
    const assets = result.outputFiles.some(({ text }) => asksLocation(text))
      ? findAssets(modules, { plugin, projectDir, nodePaths, diagnostics, at })
      : undefined;
    const mains = job.format === 'esm' ? job.entryPoints : [];
    await rebuildWith(assets && ownLocations(plugin, assets, mains, libs.textOf));
    const sources = ownInputs(plugin, result.metafile);
    await rebuildWith(clonedData(plugin, sources));

    const { inputs, outputs } = result.metafile;
    diagnostics.push(...findPrivateInputs(plugin, sources, projectDir));
    const code = sources.filter(({ file, type }) => !type && JS_OR_TS.test(file)).map(({ file }) => file);
    diagnostics.push(...settings.findStrays(code));
    if (inputFiles) for (const file of settings.tsconfigsOf(code)) inputFiles.add(file);
    const bundles = job.entryPoints.map((_, index): Bundle => {
      const output = outputs[`out/${index}.js`] as Output;
      const text = result.outputFiles.find((file) => path.basename(file.path) === `${index}.js`)?.text ?? '';
      const own = assetsOf(modulesIn(output, plugin), assets);
      const folders = new Set(own.flatMap(({ source }) => packageFolderOf(source) ?? []));
      const installed = [...bundledPackages(plugin.root, output), ...[...folders].map(readPackage)];
      bundled?.push(...installed);
      return {
        code: withPlainExports(portable(libs.asWritten(text), Object.keys(inputs))),
        assets: own,
        packages: [...installed, ...packagesInOwnEntries(output)],
        needsRules: usesSharedGuard(output),
      };
    });
    return { bundles, imports: importGraph(plugin, inputs, assets) };
  } catch (cause) {
    const { errors } = cause as Partial<Esbuild.BuildFailure>;
    if (!errors) throw cause;
    report(errors, error);
    // A stray may be why a file does not compile.
    const failed = errors.flatMap(({ location }) => (location ? inputFile(plugin, location.file) : []));
    const own = failed.filter((file) => JS_OR_TS.test(file) && !packageFolderOf(file));
    diagnostics.push(...settings.findStrays([...job.entryFiles, ...own]));
    return { bundles: [], imports: new Map() };
  }
}

type Output = Esbuild.Metafile['outputs'][string];

/** The files on disk that have code in an output. Those that are imported as data have attributes after their name. */
const modulesIn = ({ inputs }: Output, plugin: Plugin): string[] =>
  Object.entries(inputs)
    .filter(([name, { bytesInOutput }]) => bytesInOutput && !/^(handlers:|hookwright:|<|\()|\}$/.test(name))
    .map(([name]) => inputFile(plugin, name));

function assetsOf(modules: string[], assets: Assets | undefined): Bundle['assets'] {
  const sources = new Set(modules.flatMap((module) => assets?.files.get(module) ?? []));
  return [...sources].flatMap((source) => {
    const place = assets?.placeOf(source);
    return place ? { path: place, source } : [];
  });
}

function importGraph(plugin: Plugin, inputs: Esbuild.Metafile['inputs'], assets?: Assets): Compiled['imports'] {
  const graph: Compiled['imports'] = new Map();
  for (const [name, { imports }] of Object.entries(inputs)) {
    const module = inputFile(plugin, name);
    const local = imports.filter((each) => each.path in inputs).map((each) => inputFile(plugin, each.path));
    const read = assets?.files.get(module) ?? [];
    graph.set(module, [...local, ...read]);
    for (const file of read) if (!graph.has(file)) graph.set(file, []);
  }
  return graph;
}

/** Drops from the module names where packages happen to be installed, and the checkout's line endings. */
function portable(code: string, inputs: string[]): string {
  const prefixes = new Set(
    inputs.map((file) => file.slice(0, Math.max(0, file.lastIndexOf('node_modules/')))).filter(Boolean),
  );
  let text = code.replaceAll('\r\n', '\n').replace(/^\/\/ handlers:\d+$/m, HOOKS_BY_ID);
  for (const prefix of [...prefixes].sort((a, b) => b.length - a.length))
    text = text.replaceAll(`${prefix}node_modules/`, 'node_modules/');
  return text;
}

/** The dispatcher reads only a handler's default export, so the copy that esbuild makes for `require` is wasted time. */
function withPlainExports(code: string): string {
  const table = code.lastIndexOf(`\n${HOOKS_BY_ID}\n`);
  return table < 0 ? code : code.slice(0, table) + code.slice(table).replace(/__toCommonJS\((\w+)\)/g, '$1');
}

/** Lets esbuild's process start beside other work. If it cannot start, the build that needs it says so. */
export function startBundler(): void {
  loadBundler().catch(() => {});
}

function loadBundler(): Promise<typeof Esbuild> {
  loading ??= import('esbuild').then((esbuild) => {
    // It takes no environment for its process but ours.
    const added = Object.entries(GO_SETTINGS).filter(([name]) => !(name in process.env));
    Object.assign(process.env, Object.fromEntries(added));
    try {
      // This starts the process, and has it parse its helper functions for the target.
      esbuild.transform('', { target: TARGET }).catch(() => {});
    } finally {
      for (const [name] of added) delete process.env[name];
    }
    return esbuild;
  });
  return loading;
}
