import { deliveryOf } from '../../adapter/support.ts';
import type { Host, HostFile, LauncherAction } from '../../adapter/types.ts';
import { deferredDir, PYTHON_PROOF, SEEN, SENT } from '../../model/data-folder.ts';
import { CERTIFICATES_VARIABLE, HIDDEN_PREFIX, KEPT_NODE_OPTIONS, NODE_VARIABLES } from '../../model/launch.ts';
import { type Options, optionText, optionVariable } from '../../model/options.ts';
import { type Action, actionOn, type Copy, type Program, RUNTIME_DIR } from '../../model/plugin.ts';
import type { DataHome } from '../../model/protocol.ts';
import { isPython, PLACEHOLDER, takingArguments } from '../../model/script.ts';
import { psQuote, shQuote } from '../../util/quote.ts';
import type { HookGroup } from '../entries.ts';
import { hashOf } from '../hash.ts';
import { render } from '../templates.ts';
import { type Borrower, entryKeyOn, replyFormat } from './borrowers.ts';
import { keysFor, type Launch, rootFor } from './command-lines.ts';
import { fastPathsFor, notRequiredRules, owedReplies } from './fast-paths.ts';
import { psPattern, shPattern } from './mark-patterns.ts';

export interface BuildTarget {
  plugin: string;
  host: Host;
  copy: Copy;
  /** The other hosts that would load this copy. */
  borrowers: Borrower[];
}

/** A project's copy is not a plugin to the host, so a data variable that it sees belongs to something else. */
export const dataHomeOf = ({ plugin, host, copy }: BuildTarget): DataHome => ({
  plugin,
  host: host.name,
  copy,
  variable: copy === 'plugin' ? host.protocol.variables.dataDir : undefined,
});

/** Where a built plugin is at run time, and the words by which its command lines may name each entry. */
export interface Placement extends Pick<Launch, 'folder' | 'path'> {
  keys: Map<string, string[]>;
}

/** `dir` is the built plugin's folder in the project. */
export function placementOf({ host, copy }: BuildTarget, dir: string, entries: HookGroup[]): Placement {
  const project = copy === 'project' ? host.emit.project?.dir : undefined;
  const keys = keysFor(entries.map(({ key }) => key));
  return project ? { folder: project, path: `/${dir}`, keys } : { folder: host.emit.root, path: '', keys };
}

/** The launchers for each shell, after the files that they name. */
export function launcherFiles(entries: HookGroup[], target: BuildTarget, placement: Placement): HostFile[] {
  const { plugin, host, copy } = target;
  const files = new Map<string, string>();
  const fileFor = (action: LauncherAction) => {
    if (typeof action === 'string') return action;
    // Named by content, so that a launcher that is about to be replaced still finds its own.
    const file = `replies/${hashOf(action.reply).slice(0, 12)}.json`;
    files.set(file, `${action.reply}\n`);
    // The shell's own `read` takes a byte at a time, so only for a short line is it quicker than starting cat.
    return { file, small: action.reply.length < 2000 && !action.reply.includes('\n') };
  };
  const rows = entries.map((entry) => {
    const { rules, otherwise } = fastPathsFor(entry, host, plugin);
    const own = entry.kind === 'direct' && entry.own ? actionOn(entry.own, host.name) : undefined;
    const command = own?.kind === 'command' ? own : undefined;
    const native = host.spec.natives?.[entry.native] ?? {};
    const delivers = entry.deferred === 'deliver';
    return {
      spec: native,
      ...entry,
      owed: delivers ? owedReplies(entry, host).map((each) => ({ ...each, action: fileFor(each.action) })) : [],
      format: warningFormat(entry, host),
      denial: denialFormat(entry, target),
      notRequired: notRequiredRules(entry, host),
      printReply: entry.kind === 'fixed' || delivers ? native.printReply : undefined,
      keys: placement.keys.get(entry.key),
      rules: rules.map((rule) => ({ ...rule, action: fileFor(rule.action) })),
      otherwise: fileFor(otherwise),
      script: own?.kind === 'script' ? scriptSteps(own) : undefined,
      command: command?.posix && commandWords(command.posix, command.args),
      exports: own ? exportsOf(own as Program, entry.options) : [],
    };
  });
  const data = {
    plugin,
    host: host.name,
    dataVariable: dataHomeOf(target).variable,
    root: rootFor(placement),
    borrowers: target.borrowers.map((borrower) => ({ ...borrower, ...answersTo(borrower, entries, placement) })),
    sessionKey: host.spec.sessionKey,
    rows,
    missingFiles: missingFiles(plugin),
    node: {
      variables: NODE_VARIABLES,
      keptOptions: KEPT_NODE_OPTIONS,
      hiddenPrefix: HIDDEN_PREFIX,
      certificates: CERTIFICATES_VARIABLE,
    },
    names: { DEFERRED_DIR: deferredDir(copy), SEEN, SENT, PYTHON_PROOF, RUNTIME_DIR },
    render,
    quote: { shQuote, psQuote, shPattern, psPattern },
  };
  files.set('run.sh', render('run.sh', data)).set('run.ps1', forWindowsPowerShell(render('run.ps1', data)));
  return [...files].map(([file, content]) => ({ path: `${RUNTIME_DIR}/${file}`, content }));
}

/** The keys of the entries that deny on a borrower, and those that tell its user, by the format that they do it in. */
function answersTo(borrower: Borrower, entries: HookGroup[], placement: Placement) {
  const mayDeny = borrower.hasWayOut && !borrower.partlyWorks;
  const denied: string[] = [];
  const formats = new Map<string, string[]>();
  const tellOn = (native: string, keys: string[]) => {
    const format = replyFormat(borrower, native);
    if (format) formats.set(format, [...(formats.get(format) ?? []), ...keys]);
  };
  for (const { key, native, hooks } of entries) {
    const keys = placement.keys.get(key) ?? [];
    if (mayDeny && hooks.some((hook) => hook.required)) denied.push(...keys);
    else tellOn(native, keys);
  }
  if (borrower.entry?.root) tellOn(borrower.entry.native, [entryKeyOn(borrower.entry.native)]);
  return { denied, formats: [...formats].map(([format, keys]) => ({ format, keys })) };
}

/** Windows PowerShell 5.1 reads a file as UTF-8 only if it starts with this mark. */
const forWindowsPowerShell = (text: string) => (/\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text);

const missingFiles = (plugin: string) =>
  `The ${plugin} plugin is missing files, so its hooks did not run. Reinstall it.`;

/** A reply that only shows `%s` to the user. Undefined where the event has no way to. */
export function warningFormat({ native, hooks, warnsOn }: HookGroup, host: Host): string | undefined {
  const event = hooks[0]?.event ?? warnsOn;
  const support = event && host.spec.events[event];
  return support && deliveryOf(support).message ? host.protocol.encode(native, { message: '%s' }) : undefined;
}

/** The reply that denies with the reason `%s`, for an entry that has a required hook. */
export function denialFormat({ native, hooks }: HookGroup, { host, plugin }: BuildTarget): string | undefined {
  const required = hooks.find((hook) => hook.required);
  return required && host.protocol.encode(native, { deny: `[${plugin}/${required.id}] %s` });
}

/** An argument or a variable's value as one word, in which only the placeholders are expanded. */
const shellWord = (text: string) =>
  text
    .split(PLACEHOLDER)
    .map((piece, index) => (index % 2 ? `"$${piece}"` : shQuote(piece)))
    .join('');

/** The assignments for a program that the launcher starts. The host sets no variable for an option that the user left alone. */
function exportsOf({ env = {} }: Program, options: Options = {}): string[] {
  const defaults = Object.entries(options).map(([name, option]) => {
    const [variable, value] = [optionVariable(name), shQuote(optionText(option.default ?? ''))];
    return `${option.locked ? '' : `[ -n "$${variable}" ] || `}export ${variable}=${value}`;
  });
  return [...defaults, ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`)];
}

/** What follows `sh -c`. */
const commandWords = (line: string, args: string[] = []) =>
  args.length ? [shQuote(takingArguments(line)), '/bin/sh', ...args.map(shellWord)].join(' ') : shQuote(line);

/** A script's words for the shell. Each interpreter comes with the test that it must pass. */
function scriptSteps({ file, args, interpreters }: Extract<Action, { kind: 'script' }>) {
  return {
    file: `"$hw_root"/${shQuote(file)}`,
    args: args.map(shellWord),
    tries: interpreters.map((words) => ({ python: isPython(words[0] ?? ''), words: words.map(shQuote) })),
    // It goes into JSON by printf, so it keeps only plain characters.
    name: (interpreters[0]?.[0] ?? '').replace(/^.*\/|[^\w.+-]/g, ''),
  };
}
