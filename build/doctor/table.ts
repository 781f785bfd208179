import { RUNTIME_DIR } from '../model/plugin.ts';
import type { HookRow, Table } from '../model/protocol.ts';
import type { Tree } from './compare.ts';

/** The hooks in a copy's dispatcher, read as data: its code is not run. */
export function hookRowsOf(tree: Tree): HookRow[] {
  try {
    const text = String(tree.get(`${RUNTIME_DIR}/dispatch.cjs`)?.());
    const table: Table = JSON.parse(/^const table = (\{$.*?^\});/ms.exec(text)?.[1] ?? '');
    return Object.values(table.entries).flatMap((entry) => entry.hooks);
  } catch {
    return [];
  }
}
