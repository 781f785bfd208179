import fs from 'node:fs';
import path from 'node:path';
import { readRecord, thisMachine } from '../adapter/installs/records.ts';
import type { InstalledCopy } from '../adapter/installs/types.ts';
import type { Host } from '../adapter/types.ts';
import { HOST_NAMES, hostsNamed } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError, hasErrors, warning } from '../model/diagnostic.ts';
import { HOOK_LIST_PATH } from '../model/hook-list.ts';
import { type Build, buildInMemory } from '../project/build.ts';
import { findProblems } from '../project/problems.ts';
import { gitRoot } from '../util/git-root.ts';
import { folderTrust, unapproved } from './approval.ts';
import { readTree, shortList } from './compare.ts';
import { type CopyReport, examineCopy, notFetched, notInstalled } from './copies.ts';
import { doubleWiring } from './double.ts';
import { recentFailures } from './failures.ts';
import { findProgram, hostVersion } from './programs.ts';
import { examineRuntimes, type Runtime } from './runtimes.ts';
import type { DoctorFinding, Examination, ExaminedCopy } from './types.ts';
import { ignoredInWorktree } from './worktree.ts';

export interface ExaminedHost {
  name: string;
  title: string;
  /** Absent if it is not on PATH. */
  path?: string;
  version?: string;
  /** The version that its adapter was measured on. */
  measured?: string;
  copies: CopyReport[];
  /** For a host that is not on PATH, how to install each of the project's plugins that it lacks. */
  toInstall: string[];
  /** What else decides whether its hooks run, and could not be examined. */
  unseen: string[];
}

export interface DoctorResult {
  ok: boolean;
  /** The project whose source the copies were compared with. */
  project?: string;
  runtimes: Runtime[];
  hosts: ExaminedHost[];
  findings: DoctorFinding[];
}

/** Examines this machine's runtimes and installs, and changes nothing. `dir` need not be in a project. */
export async function doctor(dir: string, hostNames = HOST_NAMES): Promise<DoctorResult> {
  const findings: DoctorFinding[] = [];
  const build = await readSource(dir, findings);
  const project = build?.project.dir ?? gitRoot(dir) ?? path.resolve(dir);
  const exams = await Promise.all(hostsNamed(hostNames).map((host) => gather(host, project, build)));
  const [runtimes, examined] = await Promise.all([
    examineRuntimes(exams, findings),
    Promise.all(exams.map(examineHost)),
  ]);
  findings.push(...examined.flatMap(({ found }) => found));
  const hosts = examined.map(({ report }) => report);
  return { ok: !hasErrors(findings), project: build?.project.dir, runtimes, hosts, findings };
}

async function readSource(dir: string, findings: DoctorFinding[]): Promise<Build | undefined> {
  let build: Build | undefined;
  try {
    build = await buildInMemory(dir);
    const stale = findProblems(build).problems.map((problem) => problem.path);
    const message = `The output is not what the source builds: ${shortList(stale)}.`;
    if (stale.length) findings.push(warning('stale-output', message, 'Run `hookwright generate` before any install.'));
  } catch (cause) {
    if (!(cause instanceof HookwrightError) || !fs.existsSync(dir)) throw cause;
    findings.push(...cause.diagnostics.filter(({ code, severity }) => code !== 'no-registry' && severity === 'error'));
  }
  return build;
}

async function gather(host: Host, project: string, build?: Build): Promise<Examination> {
  const machine = thisMachine(project);
  const { installs } = await host.installs();
  const built = build?.plan.built.filter((each) => each.host === host) ?? [];
  const [copies, absent]: [ExaminedCopy[], InstalledCopy[]] = [[], []];
  for (const copy of installs.copies(machine)) {
    const source = built.find(({ copy: kind, plugin }) => kind === 'plugin' && plugin === copy.name);
    const isOurs = source || readRecord(path.join(copy.dir, HOOK_LIST_PATH), machine);
    // A host fetches a project's plugins as it starts, so one that is not there yet has not gone missing.
    const isAwaited = copy.byProject && copy.how === 'cached';
    if (copy.enabled && (isAwaited || !isOurs) && !fs.existsSync(copy.dir)) absent.push(copy);
    else if (isOurs) copies.push({ ...copy, built: source, tree: readTree(copy.dir) });
  }
  return { host, installs, machine, build, built, copies, absent };
}

async function examineHost(exam: Examination): Promise<{ report: ExaminedHost; found: DoctorFinding[] }> {
  const { host, installs, machine } = exam;
  const { driver } = await host.harness();
  const executable = findProgram(driver?.executable ?? host.name);
  const version = executable && driver && (await hostVersion(executable, driver.package));
  const found: Diagnostic[] = [];
  const copies = exam.copies.map((copy) => examineCopy(copy, exam, found));

  const unseen = installs.unseen?.(machine, exam.copies) ?? [];

  // A project turns its plugins on for every host, and a person uses few of them.
  found.push(...exam.absent.filter((copy) => executable || !copy.byProject).map((copy) => notFetched(copy, host)));
  if (executable) found.push(...folderTrust(exam, unseen));
  if (copies.length || exam.built.length) {
    if (executable && driver && version !== driver.version) {
      const message = `${executable} ${version ? `is version ${version}` : 'did not tell its version'}, and hookwright was measured on ${driver.version}.`;
      const fix = `Run \`hookwright verify --host ${host.name}\` in the plugin's project, to see that its hooks still fire.`;
      found.push(warning('host-version', message, fix));
    }
    if (executable) found.push(...notInstalled(exam));
    for (const { message, fix } of installs.switchedOff?.(machine) ?? [])
      found.push(error('hooks-off', `No hook runs: ${message}`, fix));
    found.push(...(await unapproved(exam, executable)), ...doubleWiring(exam), ...recentFailures(exam));
    found.push(...ignoredInWorktree(exam));
  }
  for (const file of machine.unreadable)
    found.push(
      error(
        'unreadable-record',
        `${file} cannot be read, so what it holds was not examined.`,
        'Correct its syntax or permissions.',
      ),
    );

  const report = {
    name: host.name,
    title: host.title,
    path: executable,
    version,
    measured: driver?.version,
    copies,
    toInstall: executable ? [] : notInstalled(exam).map(({ fix }) => fix),
    unseen,
  };
  return { report, found: found.map((finding) => ({ ...finding, host: host.name })) };
}
