import type * as Esbuild from 'esbuild';

/** One module as JavaScript, for a plugin of `build` that supplies it. `esbuild.transform` would ignore tsconfig.json. */
export async function compileAlone(
  { esbuild, initialOptions }: Esbuild.PluginBuild,
  file: string,
  contents: string,
  define?: Record<string, string>,
): Promise<string> {
  const setup = (alone: Esbuild.PluginBuild) => alone.onLoad({ filter: /./ }, () => ({ contents, loader: 'default' }));
  const { outputFiles } = await esbuild.build({
    entryPoints: [file],
    absWorkingDir: initialOptions.absWorkingDir,
    tsconfigRaw: initialOptions.tsconfigRaw,
    platform: 'node',
    write: false,
    logLevel: 'silent',
    define,
    plugins: [{ name: 'contents', setup }],
  });
  return outputFiles[0]?.text ?? '';
}
