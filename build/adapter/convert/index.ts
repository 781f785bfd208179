// Puts a plugin's components in the form that a host loads. `audit` reads the same conversion, so the two cannot drift.
import { mergeDeep } from '../../model/json.ts';
import type { Plugin, SourceFile } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { REFERENCE_MANIFEST, referenceFields } from '../components.ts';
import { jsonFile } from '../manifest.ts';
import type { Assessment, HostFile } from '../types.ts';
import type { Target } from './conversion.ts';
import { assessOptions } from './options.ts';
import { assessOtherParts } from './other-parts.ts';
import { convertPages, withPages } from './pages.ts';
import { convertServers, withServers } from './servers.ts';

/** `files` are the source's own, from the usual folders and `.mcp.json`. One that needs no change keeps its bytes. */
export function convertComponents(files: SourceFile[], target: Target): HostFile[] {
  return [...withServers(withPages(files, target), target), ...(target.conversion.moreFiles?.(target) ?? [])];
}

export function assessComponents(target: Target): Assessment[] {
  const pages = convertPages(target).map(({ component: { kind, name, file }, findings }) => ({
    kind,
    name,
    path: file.path,
    findings,
  }));
  const servers = convertServers(target).map(({ name, findings }) => ({ kind: 'mcp' as const, name, findings }));
  return [...pages, ...servers, ...assessOptions(target), ...assessOtherParts(target)];
}

const namesManifest = memoize(
  (files: SourceFile[]) => files.some((file) => !file.path.endsWith('.md') && file.content.includes('.claude-plugin')),
  new WeakMap(),
);

/** Claude's manifest, for a plugin whose scripts read their version from it. Else nothing. */
export function manifestForScripts(plugin: Plugin): HostFile[] {
  const runsScripts = plugin.hooks.some(({ action }) => action.kind === 'script' || action.kind === 'command');
  const isRead = runsScripts && namesManifest(plugin.files);
  // `userConfig` may hold a secret's default.
  const { userConfig, ...fields } = referenceFields(plugin);
  return isRead ? [jsonFile(REFERENCE_MANIFEST, mergeDeep({ ...plugin.meta }, fields))] : [];
}
