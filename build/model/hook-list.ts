import type { EventName } from './events.ts';
import { type Action, RUNTIME_DIR } from './plugin.ts';

export const HOOK_LIST_PATH = `${RUNTIME_DIR}/index.json`;

/** What a built plugin runs, for reviewers and drift checks. */
export interface HookList {
  format: 1;
  plugin: string;
  version: string;
  host: string;
  hooks: {
    id: string;
    event: EventName;
    matcher?: string;
    kind: Action['kind'];
    source?: string;
    /** The keys of the manifest entries that run it. */
    entries: string[];
    /** Of its settings and code. */
    hash: string;
  }[];
}
