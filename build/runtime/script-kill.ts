import fs from 'node:fs';
import { childProcess } from './builtins.ts';

/** A variable that every process of one script's run inherits. It finds those that left both group and parent. */
export const RUN_MARK = 'HOOKWRIGHT_RUN';

interface Process {
  pid: number;
  parent: number;
  marked: boolean;
}

/** Ends a script and all that it started. Its process group is not enough: `timeout` and `setsid` leave it. */
export function killTree(pid: number | undefined, mark: string): void {
  if (!pid) return;
  if (process.platform === 'win32') {
    childProcess().spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    return;
  }
  // Stopped first, so that none starts another while they are being listed.
  for (const each of [-pid, pid]) signal(each, 'SIGSTOP');
  const all = listProcesses(`${RUN_MARK}=${mark}`);
  const tree = new Set([pid, ...all.filter(({ marked }) => marked).map((each) => each.pid)]);
  for (const member of tree) for (const each of all) if (each.parent === member) tree.add(each.pid);
  for (const each of [-pid, ...tree]) signal(each, 'SIGKILL');
}

function listProcesses(mark: string): Process[] {
  if (!fs.existsSync('/proc/self/stat')) {
    const { stdout } = childProcess().spawnSync('/bin/ps', ['-Ao', 'pid=,ppid='], { encoding: 'utf8', timeout: 1000 });
    const rows = [...(stdout ?? '').matchAll(/(\d+) +(\d+)/g)];
    return rows.map(([, pid, parent]) => ({ pid: Number(pid), parent: Number(parent), marked: false }));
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
