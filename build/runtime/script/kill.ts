import fs from 'node:fs';
import { childProcess } from '../../util/builtins.ts';
import { killTreeOnWindows } from '../../util/windows-programs.ts';

/** A variable that every process of one hook's run inherits. It finds those that left both group and parent. */
export const RUN_MARK = 'HOOKWRIGHT_RUN';

interface Process {
  pid: number;
  parent: number;
  marked: boolean;
}

/**
 * Ends all that a hook started: the processes that carry its mark, the script `pid` if there is one, and their
 * children. A process group is not enough, as `timeout` and `setsid` leave it.
 */
export function killTree(mark: string, pid?: number): void {
  if (process.platform === 'win32') {
    // A handler's children end with the dispatcher there.
    if (pid) killTreeOnWindows(pid);
    return;
  }
  const script = pid ? [-pid, pid] : [];
  // Stopped first, so that none starts another while they are being listed.
  for (const each of script) signal(each, 'SIGSTOP');
  const all = listProcesses(`${RUN_MARK}=${mark}`);
  const tree = new Set([...script, ...all.filter(({ marked }) => marked).map((each) => each.pid)]);
  for (const member of tree) for (const each of all) if (each.parent === member) tree.add(each.pid);
  for (const each of tree) signal(each, 'SIGKILL');
}

function listProcesses(mark: string): Process[] {
  if (!fs.existsSync('/proc/self/stat')) {
    // On macOS, -E adds the variables to each command.
    const args = [process.platform === 'darwin' ? '-AEwwo' : '-Ao', 'pid=,ppid=,command='];
    const { stdout } = childProcess().spawnSync('/bin/ps', args, { encoding: 'utf8', timeout: 1000, maxBuffer: 1e8 });
    return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+)(.*)/gm)].map(([, pid, parent, command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      marked: `${command} `.includes(`${mark} `),
    }));
  }
  return fs.readdirSync('/proc').flatMap((name) => {
    try {
      if (!Number(name)) return [];
      const stat = fs.readFileSync(`/proc/${name}/stat`, 'latin1');
      const parent = Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]);
      return { pid: Number(name), parent, marked: fs.readFileSync(`/proc/${name}/environ`).includes(`${mark}\0`) };
    } catch {
      // It ended meanwhile, or is another user's.
      return [];
    }
  });
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It ended meanwhile.
  }
}
