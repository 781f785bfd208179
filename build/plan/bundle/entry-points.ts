import type * as Esbuild from 'esbuild';

/** Entry points that exist only in memory. */
export function entryPoints(sources: string[], resolveDir: string): Esbuild.Plugin {
  return {
    name: 'entry-points',
    setup(build) {
      build.onResolve({ filter: /^handlers:\d+$/ }, (args) => ({
        path: args.path.replace('handlers:', ''),
        namespace: 'handlers',
      }));
      build.onLoad({ filter: /./, namespace: 'handlers' }, (args) => ({
        contents: sources[Number(args.path)],
        resolveDir,
      }));
    },
  };
}
