// Node reads every certificate as it starts if NODE_EXTRA_CA_CERTS is set, which takes longer than the start itself.
// The launcher hides that variable from handlers that cannot open a connection. A wrong "cannot" would break their
// requests, and a wrong "may" costs only time, so whatever is unclear counts as "may".

import type { HookDef } from '../model/plugin.ts';
import { RULES_FILE } from '../model/rule.ts';
import { type Bundles, bundleKey } from './bundle/bundle.ts';
import type { HookGroup } from './entries.ts';

const SHARED_RULES = `../${RULES_FILE}`;
/** Node's modules that check no certificate and run no other code in this process. A child gets the variable back. */
const LOCAL_MODULES = new Set(
  `assert async_hooks buffer child_process console constants crypto events fs module os path perf_hooks process
  querystring readline stream string_decoder timers tty url util v8 zlib`.split(/\s+/),
);
const LOADED_MODULE = /\b(?:require|import)\("(?:node:)?([^"]*)"/g;

/** The names that open a connection, or can reach code that the build has not seen. */
const OPEN_ENDED = [
  /fetch|WebSocket|EventSource|eval|getBuiltinModule|dlopen|_load/,
  /Function(?=\()|import(?=\((?!"))/,
  /(?:globalThis|global)(?!\.)/,
  /require(?!\("|\.resolve|\.main)/,
  /createRequire(?!\)?\(url\)\.resolve)/,
].map(({ source }) => source);
/** esbuild sets names off from operators by spaces, so one that touches a quote, `|` or `-`, or leads a phrase, is text. */
const AS_CODE = new RegExp(`(?<![\\w$"'|-])(?:${OPEN_ENDED.join('|')})(?![\\w$"'\`\\\\|-]| [a-zA-Z-])`);

/** Notes which entries need no certificates. `groups` are the handlers that are bundled together. */
export function markOffline(entries: HookGroup[], groups: HookDef[][], { handlers }: Bundles): void {
  const keys = new Set([...handlers].flatMap(([key, { code }]) => (mayUseNetwork(code) ? key : [])));
  const online = new Set(groups.filter((hooks) => keys.has(bundleKey(hooks))).flat());
  for (const entry of entries) {
    // A background hook runs in a process of its own, which always has the variable.
    const inProcess = [...entry.hooks, ...(entry.rechecks ?? [])].filter(({ background }) => !background);
    if (!inProcess.some((hook) => online.has(hook))) entry.offline = true;
  }
}

/** Whether a bundle of handlers, as esbuild has printed it, could use the network from its own process. */
function mayUseNetwork(code: string): boolean {
  const isLocal = (name: string) => name === SHARED_RULES || LOCAL_MODULES.has(name.split('/')[0] ?? '');
  return AS_CODE.test(code) || [...code.matchAll(LOADED_MODULE)].some(([, name = '']) => !isLocal(name));
}
