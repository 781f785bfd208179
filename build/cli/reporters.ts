// Results in the forms that CI systems read.
import path from 'node:path';
import { type Diagnostic, error, HookwrightError, placeOf } from '../model/diagnostic.ts';
import { render } from '../plan/templates.ts';
import { locateProject } from '../source/registry/locate.ts';
import { gitRoot } from '../util/git-root.ts';
import { relativePath } from '../util/paths.ts';
import { suggest } from '../util/suggest.ts';
import type { Finding } from './command.ts';
import { plain } from './print.ts';

export interface Report {
  command: string;
  /** The folder that the command ran in. */
  dir: string;
  findings?: Finding[];
  diagnostics: Diagnostic[];
  /** What the command prints for people. */
  text?: string;
}

export type Reporter = (report: Report) => string;

const REPORTERS: Record<string, Reporter> = { junit, github };

export function reporterNamed(name: string, json: boolean): Reporter {
  const refuse = (message: string, fix: string) => new HookwrightError([error('usage', message, fix)]);
  if (json) throw refuse('--reporter and --json would both print the result.', 'Give one of them.');
  const known = Object.keys(REPORTERS);
  if (!known.includes(name)) throw refuse(`There is no reporter "${name}".`, suggest(name, known));
  return REPORTERS[name] as Reporter;
}

function junit(report: Report): string {
  const findings = allFindings(report);
  const totals = (some: Finding[]) => ({
    tests: some.length,
    failures: some.filter(({ status }) => status === 'failed').length,
    skipped: some.filter(({ status }) => status === 'skipped').length,
    ms: some.reduce((sum, { ms = 0 }) => sum + ms, 0),
  });
  const suites = [...new Set(findings.map(({ group }) => group))].map((name) => {
    const own = findings.filter(({ group }) => group === name);
    const cases = own.map((each) => ({
      ...each,
      message: each.notes[0]?.text.split('\n')[0] ?? '',
      body: each.notes.map((note) => placeOf(note) + note.text).join('\n'),
    }));
    return { name, cases, ...totals(own) };
  });
  return render('testing/junit.xml', { name: `hookwright ${report.command}`, suites, ...totals(findings), xml });
}

/** The usual text, for the job's log, and a workflow command for each failure and warning. */
function github(report: Report): string {
  const fromRoot = projectInRepository(report.dir);
  const annotations = allFindings(report).flatMap(({ name, group, status, notes }) => {
    if (status !== 'failed' && status !== 'warned') return [];
    return notes.map(({ text, file, line, column }) => {
      const place = file && { file: path.posix.join(fromRoot, file), line, col: column };
      const properties = Object.entries({ ...place, title: `${name} (${group})` }).flatMap(([key, value]) =>
        value === undefined ? [] : `${key}=${plain(String(value)).replace(/[%\n:,]/g, encodeURIComponent)}`,
      );
      const message = plain(text).replace(/[%\n]/g, encodeURIComponent);
      return `::${status === 'failed' ? 'error' : 'warning'} ${properties.join(',')}::${message}`;
    });
  });
  // The text quotes hooks and files, and the runner would obey a line of theirs that starts with `::` or holds `##[`.
  const log = report.text?.replace(/^(\s*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
  return [...(log ? [log] : []), ...annotations].map((line) => `${line}\n`).join('');
}

function allFindings({ command, findings = [], diagnostics }: Report): Finding[] {
  const asFinding = ({ code, severity, message, fix, ...at }: Diagnostic): Finding => ({
    group: command,
    name: `${placeOf(at)}${code}`,
    status: severity === 'error' ? 'failed' : 'warned',
    file: at.file,
    notes: [{ ...at, text: `${message}\n${fix}` }],
  });
  return [...diagnostics.map(asFinding), ...findings];
}

/** Our paths start at the project, and GitHub's at the repository. */
function projectInRepository(dir: string): string {
  try {
    const project = locateProject(dir).dir;
    return relativePath(gitRoot(project) ?? project, project);
  } catch {
    // That there is no project is then the error to report.
    return '';
  }
}

/** Text for an element or an attribute. XML has no way to write most control characters, so `plain` spells them out. */
const xml = (text: string) =>
  plain(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
