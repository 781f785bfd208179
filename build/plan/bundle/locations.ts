import path from 'node:path';
import type * as Esbuild from 'esbuild';
import type { Plugin } from '../../model/plugin.ts';
import { isInside, JS_OR_TS, relativePath } from '../../util/paths.ts';
import type { Assets } from './assets/assets.ts';
import { resolveCallsIn } from './assets/names.ts';
import { compileAlone } from './compile-alone.ts';

const LOCATION_MARK = 'hookwrightOwn';
export const locationDefines = {
  'import.meta': LOCATION_MARK,
  __filename: `${LOCATION_MARK}.filename`,
  __dirname: `${LOCATION_MARK}.dirname`,
};

/** Whether code that was bundled with `locationDefines` asks where it is, where a package is, or if it is the main module. */
export const asksLocation = (code: string): boolean =>
  code.includes(LOCATION_MARK) || /require\d*\.(resolve|main)\b/.test(code);

// A module of its own, since a handler may declare its own `require` or `__dirname`.
const locator = (format?: Esbuild.Format) => `
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
export function hookwrightLocate(place) {
  const filename = join(${format === 'esm' ? 'dirname(fileURLToPath(import.meta.url))' : '__dirname'}, '../..', place);
  const url = pathToFileURL(filename).href;
  const resolve = (name) => {
    if (/^(\\.{0,2}\\/|\\w+:)/.test(name)) return new URL(name, url).href;
    const found = createRequire(url).resolve(name);
    return found === name ? \`node:\${name}\` : pathToFileURL(found).href;
  };
  return { filename, dirname: dirname(filename), url, resolve };
}`;
const OWN_REQUIRE = new RegExp(
  `\\b(const|let|var) require(?= = [\\w$.]*createRequire[\\w$]*\\(${LOCATION_MARK}\\.(url|filename)\\))`,
  'g',
);

/** How a module tests that Node was started on it. A bundle is started in its place. */
const AS_MAIN = { 'import.meta.main': 'true', 'require.main': 'module' };

/**
 * Gives each module the `import.meta.url` and `__dirname` of its place in the installed plugin, and the places of the
 * assets that it asks for by name. `mains` are the modules that are run as programs.
 */
export function ownLocations(
  plugin: Plugin,
  assets: Assets,
  mains: string[],
  textOf: (file: string) => string,
): Esbuild.Plugin {
  const locate = (file: string) =>
    `hookwrightLocate(${JSON.stringify(assets.placeOf(file) ?? placeInPlugin(plugin, file))})`;
  return {
    name: 'own-locations',
    setup(build) {
      // The bundle's real location has to stay readable.
      build.initialOptions.define = {};
      build.initialOptions.inject = ['hookwright:locate'];
      build.onResolve({ filter: /^hookwright:locate$/ }, () => ({ path: 'locate', namespace: 'hookwright' }));
      build.onLoad({ filter: /./, namespace: 'hookwright' }, () => ({
        contents: locator(build.initialOptions.format),
      }));
      build.onLoad({ filter: JS_OR_TS }, async ({ path: file, with: { type } }) => {
        const text = textOf(file);
        const resolved = assets.resolved.get(file);
        const isMain = mains.includes(file);
        // A file that is imported with a type is data.
        if (type || !(isMain || resolved?.size || /import\.meta|__dirname|__filename/.test(text))) return undefined;
        const define = { ...locationDefines, ...(isMain && AS_MAIN) };
        const withAssets = text.replace(resolveCallsIn(text), (call, isImportMeta, _quote, name, isWhole) => {
          const asset = isWhole && resolved?.get(name);
          return asset && assets.placeOf(asset) ? `${locate(asset)}.${isImportMeta ? 'url' : 'filename'}` : call;
        });
        const code = await compileAlone(build, file, withAssets.replace(/^\ufeff?#!.*/, ''), define);
        return {
          contents: (await bundleOwnRequire(build.esbuild, code)).replaceAll(LOCATION_MARK, () => locate(file)),
          loader: 'js',
        };
      });
    },
  };
}

/**
 * The bundler follows only the global `require`, so what a module loads through `const require = createRequire(…)`
 * would be missing from the installed plugin. Calls with a fixed name go to the global one, and all other uses, such
 * as a computed name or a native addon, stay with the module's own.
 */
async function bundleOwnRequire(esbuild: Esbuild.PluginBuild['esbuild'], code: string): Promise<string> {
  const undeclared = code.replace(OWN_REQUIRE, '$1 ownRequire');
  const isExported = /^export (\w+ require\b|\{[^}]*\brequire\b)/m.test(code);
  if (undeclared === code || isExported || /\bownRequire\b/.test(code)) return code;
  const renamed = await esbuild.transform(undeclared, { define: { require: 'ownRequire' } });
  return renamed.code.replace(/\bownRequire(?=\("[^"]*(?<!\.node)"\))/g, 'require');
}

export function placeInPlugin({ root, libs }: Plugin, file: string): string {
  // Where node_modules really is differs by machine.
  const inPackage = /^.*\/(node_modules\/.*)/.exec(file.replaceAll(path.sep, '/'))?.[1];
  if (inPackage) return inPackage;
  const [name, dir] = Object.entries(libs).find(([, each]) => isInside(each, file)) ?? [];
  if (dir) return `lib/${name}/${relativePath(dir, file)}`;
  return isInside(root, file) ? relativePath(root, file) : path.basename(file);
}
