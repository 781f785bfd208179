import path from 'node:path';
import { readRecord } from '../adapter/installs/records.ts';
import type { Machine } from '../adapter/installs/types.ts';
import { LOG_FILE, type LogLine } from '../model/data-folder.ts';
import { type Diagnostic, warning } from '../model/diagnostic.ts';
import { ownDataDir } from '../util/user-folders.ts';
import { hookListOf } from './compare.ts';
import type { Examination } from './types.ts';

const RECENT_DAYS = 7;

/** One finding for each hook that failed lately. */
export function recentFailures({ host, installs, machine, built, copies }: Examination): Diagnostic[] {
  const since = Date.now() - RECENT_DAYS * 24 * 60 * 60 * 1000;
  const plugins = new Set([...copies.map(({ name }) => name), ...built.map(({ plugin }) => plugin)]);
  return [...plugins].flatMap((plugin) => {
    const installed = copies.filter(({ name }) => name === plugin);
    const hooks = new Set([
      ...installed.flatMap(({ tree }) => hookListOf(tree).hooks.map(({ id }) => id)),
      ...built.flatMap(({ source }) => (source.meta.name === plugin ? source.hooks.map(({ id }) => id) : [])),
    ]);
    const dirs = new Set([...(installs.dataDirs?.(machine, plugin, installed) ?? []), ownDataDir(host.name, plugin)]);
    const failures = [...dirs]
      .flatMap((dir) => [`${LOG_FILE}.1`, LOG_FILE].flatMap((name) => readLog(path.join(dir, name), machine)))
      .filter(({ level, time }) => (level === 'error' || level === 'broken') && Date.parse(time) > since)
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

    return [undefined, ...hooks].flatMap((hook) => {
      const own = failures.filter((line) => line.hook === hook);
      const last = own.at(-1);
      if (!last) return [];
      const name = hook ? `${plugin}/${hook}` : plugin;
      const times = own.length === 1 ? 'once' : `${own.length} times`;
      const message = `${name} failed ${times} in the last ${RECENT_DAYS} days, last at ${last.time}: ${String(last.text).slice(0, 300)}`;
      const cure =
        last.level === 'broken'
          ? 'Install what is missing, or reinstall the plugin.'
          : `Try it with \`hookwright run ${hook ?? 'HOOK'}\` in its project, or set HOOKWRIGHT_DISABLE=${name}.`;
      return warning('hook-failed', message, `${cure} The log is ${last.file}.`);
    });
  });
}

function readLog(file: string, machine: Machine): (LogLine & { file: string })[] {
  return (readRecord(file, machine)?.toString().split('\n') ?? []).flatMap((line) => {
    try {
      return { ...JSON.parse(line), file };
    } catch {
      // A full disk cuts a line short.
      return [];
    }
  });
}
