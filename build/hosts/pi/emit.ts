import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, mergeDeep, prettyJson } from '../../model/json.ts';
import { type Plugin, RUNTIME_DIR, type SourceFile } from '../../model/plugin.ts';
import { manifestForScripts } from '../components.ts';
import { jsonFile } from '../manifest.ts';
import { packageRoot } from '../package-root.ts';
import { skillPages } from '../skill-pages.ts';
import { toolMatcher } from '../tool-matcher.ts';
import type { Emitter, HostFile, Wire } from '../types.ts';
import { TOOL_NAMES } from './spec.ts';

export const EXTENSION = `${RUNTIME_DIR}/extension.mjs`;

export const emit: Emitter = {
  root: { posix: '', windows: '' },
  matcher: (native, hooks) => (native.startsWith('tool_') ? toolMatcher(hooks, TOOL_NAMES) : undefined),
  launcher: extension,
  absorbs: ['package.json'],
  manifests: (plugin, wires, extra) => [
    jsonFile('package.json', mergeDeep(packageOf(plugin, wires), extra)),
    ...manifestForScripts(plugin),
  ],
  // pi counts a command's arguments from 1, and Claude from 0.
  components: (files, plugin) => skillPages(files, plugin, 'pi', (body) => /\$[\d@]|\$ARGUMENTS\[/.test(body)),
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

function packageOf({ meta, files }: Plugin, wires: Wire[]): JsonObject {
  const extensions = wires.some((wire) => wire.command) ? [`./${EXTENSION}`] : [];
  return {
    ...meta,
    ...scriptFields(files.find((file) => file.path === 'package.json' && file.hosts.includes('pi'))),
    keywords: [...new Set([...(meta.keywords ?? []), 'pi-package'])],
    pi: { extensions, skills: ['./skills'], prompts: ['./commands'] },
  };
}

/** What scripts need of the author's own package.json. The rest, such as `private` or `files`, would spoil the package. */
function scriptFields(file?: SourceFile): JsonObject {
  try {
    const { type, imports, dependencies } = asObject(JSON.parse(file?.content.toString() ?? '{}'));
    return { type, imports, dependencies };
  } catch {
    // Node could not read it either.
    return {};
  }
}
