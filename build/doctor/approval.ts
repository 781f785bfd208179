import type { ScratchHost } from '../adapter/installs/types.ts';
import { type Diagnostic, error, warning } from '../model/diagnostic.ts';
import { launchOf } from '../testing/real/executable.ts';
import { IsolationError } from '../testing/real/isolation.ts';
import { openSandbox } from '../testing/real/sandbox.ts';
import type { Examination } from './types.ts';

const TIMEOUT_MS = 20_000;

/** Hooks that the host will skip until the user approves them. */
export async function unapproved(exam: Examination, executable?: string): Promise<Diagnostic[]> {
  const { host, machine, built, copies } = exam;
  if (!host.trust) return [];
  const { trust } = await host.trust();
  const subject = {
    copies: copies.filter(({ enabled, tree }) => enabled && tree.size),
    wiresProject: executable !== undefined && built.some(({ copy }) => copy === 'project'),
  };
  const found = await trust(machine, subject, async (use) => (executable ? isolated(executable, use) : undefined));
  return found.map(({ message, fix, certain }) => (certain ? error : warning)('untrusted-hooks', message, fix));
}

/** A project's settings count only in a folder that the user trusts. Where that cannot be told, `unseen` gains it. */
export function folderTrust({ host, installs, machine, built, copies }: Examination, unseen: string[]): Diagnostic[] {
  // A host that approves each hook reports on the project's own.
  const wiresProject = !host.trust && built.some(({ copy }) => copy === 'project');
  if (!wiresProject && !copies.some(({ byProject, enabled }) => byProject && enabled)) return [];
  const trusts = installs.trustsProject?.(machine);
  if (trusts === undefined) unseen.push("whether you trust this folder, without which the project's hooks do not run");
  if (trusts !== false) return [];
  const message = `${machine.project} is not a trusted folder, so what its settings turn on does not run.`;
  return [error('untrusted-hooks', message, `Start ${host.title} there, and trust the folder.`)];
}

async function isolated<T>(executable: string, use: (host: ScratchHost) => Promise<T>): Promise<T | undefined> {
  const { command, files } = launchOf(executable);
  try {
    const { home, project, start, close } = await openSandbox({ readable: [files] });
    const host = { home, project, start: (args: string[]) => start([...command, ...args], { timeoutMs: TIMEOUT_MS }) };
    return await use(host).finally(close);
  } catch (cause) {
    if (cause instanceof IsolationError) return undefined;
    throw cause;
  }
}
