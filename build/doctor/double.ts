import path from 'node:path';
import { readJson, realPath } from '../adapter/installs/records.ts';
import { type Diagnostic, error } from '../model/diagnostic.ts';
import type { EventName } from '../model/events.ts';
import type { JsonObject } from '../model/hook.ts';
import { relativePath } from '../util/paths.ts';
import { hookListOf, hookRowsOf, shortList } from './compare.ts';
import { toRun, updateAdvice } from './remedy.ts';
import type { Examination, ExaminedCopy } from './types.ts';
import { type Wiring, wiringsOf } from './wiring.ts';

const COMMAND_FIELDS = ['command', 'bash', 'powershell', 'args'];
const PROGRAM = /\.([cm]?[jt]s|sh|bash|zsh|py|rb|pl|php|lua|ps1)$/;
// Unrelated hooks share these names.
const COMMON_NAME = /^(index|main|run|hook|hooks|cli|script)$/;

/** Hooks that would fire twice. */
export function doubleWiring(exam: Examination): Diagnostic[] {
  const enabled = exam.copies.filter((copy) => copy.enabled && copy.tree.size);
  return [...twoInstalls(enabled), ...besideProject(enabled, exam), ...handWritten(enabled, exam)];
}

function twoInstalls(copies: ExaminedCopy[]): Diagnostic[] {
  // The one to keep comes first: a copy that is run in place cannot go stale.
  const ranked = [...copies].sort((a, b) => Number(a.how === 'cached') - Number(b.how === 'cached'));
  return ranked.flatMap((copy) => {
    const first = ranked.find(({ name }) => name === copy.name) as ExaminedCopy;
    if (realPath(first.dir) === realPath(copy.dir)) return [];
    const message = `${copy.name} is installed twice, as ${first.id} and as ${copy.id}: both run, or one hides the other.`;
    return error('double-wiring', message, toRun(copy.remove));
  });
}

/** Only two copies that both know a hook as `scope: both` agree on which of them runs it. */
function besideProject(copies: ExaminedCopy[], { built }: Examination): Diagnostic[] {
  return copies.flatMap((copy) => {
    const own = built.find(({ copy: kind, plugin }) => kind === 'project' && plugin === copy.name);
    const wired = own?.entries.flatMap((entry) => entry.hooks) ?? [];
    const claiming = new Set(hookRowsOf(copy.tree).flatMap(({ id, claim }) => (claim ? id : [])));
    const twice = hookListOf(copy.tree).hooks.flatMap(({ id }) =>
      wired.some((hook) => hook.id === id && !(hook.scope === 'both' && claiming.has(id))) ? id : [],
    );
    if (!twice.length) return [];
    const message = `${copy.id} and this project's own settings both run ${shortList(twice)}.`;
    return error('double-wiring', message, updateAdvice(copy, 'the built plugin'));
  });
}

interface Running {
  name: string;
  event: EventName;
  source?: string;
  line?: string;
}

function handWritten(copies: ExaminedCopy[], { host, installs, machine, built }: Examination): Diagnostic[] {
  const running: Running[] = [
    ...copies.flatMap(({ name, tree }) =>
      hookListOf(tree).hooks.map(({ id, event, source }) => ({ name: `${name}/${id}`, event, source })),
    ),
    ...built
      .filter(({ copy, plugin }) => copy === 'project' || copies.some(({ name }) => name === plugin))
      .flatMap(({ plugin, entries }) =>
        entries.flatMap(({ hooks }) =>
          hooks.map(({ id, event, action }) => ({
            name: `${plugin}/${id}`,
            event,
            source: 'file' in action ? action.file : undefined,
            line: action.kind === 'command' ? action.posix : undefined,
          })),
        ),
      ),
  ];
  // On some hosts, `enable` turns a plugin on by putting its hooks in the settings, where each names its folder.
  const enabledDirs = copies.flatMap(({ byProject, dir }) => (byProject ? relativePath(machine.project, dir) : []));
  const firesOn = (event: EventName, written: string) =>
    event === written || host.spec.events[event]?.carriers.some(({ native }) => native === written);

  return [...new Set(installs.settings(machine))].flatMap((file) =>
    wiringsOf(withHooksKey(readJson(file, machine))).flatMap((wiring) => {
      const text = JSON.stringify(wiring.fields);
      const generated =
        (wiring.key !== undefined && text.includes('/project/')) ||
        enabledDirs.some((dir) => text.includes(`"${dir}/`) || text.includes(`"./${dir}"`));
      const twin = !generated && running.find((hook) => firesOn(hook.event, wiring.event) && isSameHook(wiring, hook));
      if (!twin) return [];
      const message = `${file} has a hand-written ${wiring.event} hook that looks like ${twin.name}, so it would run twice.`;
      return error('double-wiring', message, 'Remove it from that file.');
    }),
  );
}

/** Some hosts' files have their events at the top. */
const withHooksKey = (json: JsonObject): JsonObject => ('hooks' in json ? json : { hooks: json });

/** The same line, or a program of the same name: a script keeps its name when it moves or becomes a handler. */
function isSameHook({ fields }: Wiring, { source, line }: Running): boolean {
  const texts = COMMAND_FIELDS.flatMap((key) => fields[key] ?? []).map(String);
  if (line && texts.includes(line)) return true;
  if (!source) return false;
  const stem = (file: string) => path.posix.parse(file).name.replaceAll('_', '-');
  const words = texts.flatMap((text) => text.replaceAll('\\', '/').split(/[\s"';|&()]+/));
  return words.some((word) =>
    COMMON_NAME.test(stem(source))
      ? source.includes('/') && word.endsWith(`/${source}`)
      : stem(word) === stem(source) && (PROGRAM.test(word) || word.includes('/')),
  );
}
