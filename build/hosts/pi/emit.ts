import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { mergeDeep, prettyJson } from '../../model/json.ts';
import { type Plugin, RUNTIME_DIR } from '../../model/plugin.ts';
import { jsonFile } from '../manifest.ts';
import { packageRoot } from '../package-root.ts';
import { toolMatcher } from '../tool-matcher.ts';
import type { Emitter, HostFile, Wire } from '../types.ts';
import { TOOL_NAMES } from './spec.ts';

export const EXTENSION = `${RUNTIME_DIR}/extension.mjs`;

export const emit: Emitter = {
  root: { posix: '', windows: '' },
  matcher: (native, hooks) => (native.startsWith('tool_') ? toolMatcher(hooks, TOOL_NAMES) : undefined),
  launcher: extension,
  manifests: (plugin, wires, extra) => [jsonFile('package.json', mergeDeep(packageOf(plugin, wires), extra))],
  project: {
    path: '.pi/settings.json',
    settings: (_, dir) => ({ extensions: [`../${dir}/${EXTENSION}`] }),
  },
};

/** One file, since pi does not start at all if an extension fails to load. */
function extension(plugin: string, wires: Wire[]): HostFile {
  const entries = wires.map(({ key, native, matcher, timeoutMs, shortcuts }) => ({
    key,
    native,
    matcher,
    timeoutMs,
    ...shortcuts,
  }));
  const code = fs.readFileSync(path.join(packageRoot, 'templates/pi/extension.mjs'), 'utf8').replaceAll('\r\n', '\n');
  const table = `const table = ${prettyJson({ plugin, entries }).trimEnd()};`;
  return { path: EXTENSION, content: code.replace(/^const table = .*$/m, () => table) };
}

function packageOf({ meta }: Plugin, wires: Wire[]): JsonObject {
  return {
    ...meta,
    keywords: [...new Set([...(meta.keywords ?? []), 'pi-package'])],
    pi: { extensions: wires.some((wire) => wire.command) ? [`./${EXTENSION}`] : [], skills: ['./skills'] },
  };
}
