// esbuild plugins that make the bundled code quicker to load, which each hook call and each command pays for.
import fs from 'node:fs';
import ejs from 'ejs';
import * as esbuild from 'esbuild';

/** esbuild's interop copies every property of a module, for each file that imports it, on each hook run. */
export const plainBuiltins = /** @type {esbuild.Plugin} */ ({
  name: 'plain-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path: path.slice(5), namespace: 'node' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'node' }, ({ path }) => ({
      contents: `const ${path} = require('node:${path}'); export default ${path};`,
    }));
  },
});

/** The same for the CLI, whose files also import single names. Each builtin still loads only when a command needs it. */
export const plainBuiltinsWithNames = /** @type {esbuild.Plugin} */ ({
  name: 'plain-builtins-with-names',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => name !== 'default');
      // Marked as pure, so that the names which nothing imports are dropped.
      const exported = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => builtin.${name})();`);
      return { contents: [`const builtin = require('${path}');`, 'export default builtin;', ...exported].join('\n') };
    });
  },
});

/** Leaves out the code that is loaded on demand, and that `generate`, `check` and `pre-push` never ask for. */
export const onlyBuildCommands = /** @type {esbuild.Plugin} */ ({
  name: 'only-build-commands',
  setup(build) {
    build.onResolve({ filter: /^\.\/(commands\/.*|harness|installs)\.ts$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' && !/\/(generate|check|pre-push)\.ts$/.test(path) ? { external: true } : undefined,
    );
  },
});

/** Compiles the templates at the top of templates/, as `ejs.compile` would in each build. */
export const precompiledTemplates = /** @type {esbuild.Plugin} */ ({
  name: 'precompiled-templates',
  setup(build) {
    build.onLoad({ filter: /[\\/]precompiled-templates\.ts$/ }, () => {
      const read = (/** @type {string} */ file) =>
        fs.readFileSync(`templates/${file}`, 'utf8').replaceAll('\r\n', '\n');
      const options = JSON.parse(read('ejs-options.json'));
      const functions = fs
        .readdirSync('templates')
        .filter((file) => file.endsWith('.ejs'))
        .map((file) => {
          const template = /** @type {ejs.Template & { source: string }} */ (new ejs.Template(read(file), options));
          template.compile();
          return `${JSON.stringify(file.replace(/\.ejs$/, ''))}(${options.localsName}, escapeFn = String) {${template.source}}`;
        });
      return { contents: `export const precompiled = {${functions.join(',')}};` };
    });
  },
});

/**
 * Drops the shell parser's comments. Some hold characters outside ASCII, which make Node decode the whole bundle
 * several times as slowly. The code keeps its names, and the bundle lays it out again, so it stays readable.
 */
export const uncommentedParser = /** @type {esbuild.Plugin} */ ({
  name: 'uncommented-parser',
  setup(build) {
    build.onLoad({ filter: /[\\/]unbash[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await esbuild.transform(fs.readFileSync(path), { minifyWhitespace: true })).code,
    }));
  },
});
