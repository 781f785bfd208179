import fs from 'node:fs';
import path from 'node:path';
import ejs from 'ejs';
import { memoize } from '../util/memoize.ts';
import { packageRoot } from '../util/package-root.ts';

const texts = new Map<string, string>();
const compiled = new Map<string, ejs.TemplateFunction>();

/** A text file of hookwright's own package. */
export function packageText(file: string): string {
  if (!texts.has(file)) texts.set(file, fs.readFileSync(path.join(packageRoot, file), 'utf8').replaceAll('\r\n', '\n'));
  return texts.get(file) as string;
}

/** Renders `templates/<name>.ejs` with `it` as its data. Nothing is escaped, so the caller quotes for the language. */
export function render(name: string, data: object): string {
  const options = { strict: true, localsName: 'it', compileDebug: false, escape: String };
  if (!compiled.has(name)) compiled.set(name, ejs.compile(packageText(`templates/${name}.ejs`), options));
  return (compiled.get(name) as ejs.TemplateFunction)(data);
}

/** A part of the runtime, as it was bundled. It stays bytes, since decoding it for each host would slow every build. */
export const runtimeCode = memoize((name: string) => fs.readFileSync(path.join(packageRoot, `bin/runtime/${name}.js`)));

/** A template's text, followed by the part of the runtime that reads what the template declares. */
export const beforeRuntime = (name: string, data: object, runtime: string): Buffer =>
  Buffer.concat([Buffer.from(render(name, data)), runtimeCode(runtime)]);
