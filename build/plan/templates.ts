import fs from 'node:fs';
import path from 'node:path';
import ejs from 'ejs';
import options from '../../templates/ejs-options.json';
import { memoize } from '../util/memoize.ts';
import { packageRoot } from '../util/package-root.ts';
import { precompiled } from './precompiled-templates.ts';

/** A text file of hookwright's own package. */
export const packageText = memoize((file: string) =>
  fs.readFileSync(path.join(packageRoot, file), 'utf8').replaceAll('\r\n', '\n'),
);

const compiled = memoize(
  (name: string) =>
    precompiled[name] ?? ejs.compile(packageText(`templates/${name}.ejs`), { ...options, escape: String }),
);

/** Renders `templates/<name>.ejs` with `it` as its data. Nothing is escaped, so the caller quotes for the language. */
export const render = (name: string, data: object): string => compiled(name)(data);

/** A part of the runtime, as it was bundled. It stays bytes, since decoding it for each host would slow every build. */
export const runtimeCode = memoize((name: string) => fs.readFileSync(path.join(packageRoot, `bin/runtime/${name}.js`)));

/** A template's text, followed by the part of the runtime that reads what the template declares. */
export const beforeRuntime = (name: string, data: object, runtime: string): Buffer =>
  Buffer.concat([Buffer.from(render(name, data)), runtimeCode(runtime)]);
