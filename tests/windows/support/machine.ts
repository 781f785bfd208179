// What the tests do on a machine: make a user, run programs as that user, and play sessions with the product's drivers.
import path from 'node:path';
import fg from 'fast-glob';
import fs from 'fs-extra';
import { afterAll, beforeAll, describe } from 'vitest';
import { hosts } from '../../../build/hosts/index.ts';
import { playSession } from '../../../build/testing/real/play.ts';
import { makeProject } from '../../support/project.ts';
import { MODULES, NODE, openWindows, windowsProblem } from './wine.ts';

const SESSION_MS = 840_000;

/** How each host's Windows build starts, and what it calls its PowerShell tool. */
export const WINDOWS_HOSTS = {
  claude: { command: [`${MODULES}\\@anthropic-ai\\claude-code-win32-x64\\claude.exe`], shellTool: 'PowerShell' },
  gemini: { command: [NODE, `${MODULES}\\@google\\gemini-cli\\bundle\\gemini.js`], shellTool: 'run_shell_command' },
  pi: {
    command: [
      NODE,
      `${MODULES}\\@earendil-works\\pi-coding-agent\\dist\\bundle\\cli.js`,
      '--tools',
      'powershell,write',
    ],
    shellTool: 'powershell',
  },
};

const problem = await windowsProblem();

/** A suite whose tests share one machine. It is skipped where Wine cannot run, which set-up.ts has then said. */
export function describeWindows(title, suite) {
  describe.skipIf(problem)(title, () => {
    let machine: Awaited<ReturnType<typeof openWindows>>;
    let users = 0;
    beforeAll(async () => {
      machine = await openWindows();
    });
    afterAll(() => machine?.close());
    suite((files = {}) => addUser(machine, `Zoë 日本 o'x ${++users}`, files));
  });
}

/** A home folder, with a project in it that holds `files`. Paths are Linux's, and `toWindows` gives the other name. */
function addUser({ sandbox, start, toWindows }, name, files) {
  const home = path.join(sandbox.root, 'users', name);
  const [dir, temporary] = [path.join(home, 'project'), path.join(home, 'AppData/Local/Temp')];
  for (const folder of [dir, temporary]) fs.ensureDirSync(folder);
  const own = {
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData/Roaming'),
    LOCALAPPDATA: path.dirname(temporary),
    TEMP: temporary,
    TMP: temporary,
  };
  const startAsUser = (command, options) => start(command, { cwd: dir, ...options, env: { ...own, ...options.env } });

  async function play(host, session) {
    const { driver } = await hosts[host].harness();
    for (const folder of [dir, ...session.plugins]) allowMoreTime(folder);
    const place = { home, project: dir, cache: home, modelUrl: sandbox.url };
    const variables = await driver.configure(place);
    const startHost = (args, options) =>
      startAsUser([...WINDOWS_HOSTS[host].command, ...args], { ...options, env: { ...variables, ...options.env } });
    const asWindowsDriver = {
      ...driver,
      tools: { Write: (input) => driver.tools.Write({ ...input, file_path: toWindows(input.file_path) }) },
      // pi's driver writes the plugins' paths into a file, where the others copy the plugins or name them in arguments.
      install: (run) => driver.install?.(host === 'pi' ? { ...run, plugins: run.plugins.map(toWindows) } : run),
    };
    const inProject = { ...sandbox, project: dir, start: startHost };
    return playSession(asWindowsDriver, inProject, place, { timeoutMs: SESSION_MS, ...session });
  }

  return {
    home,
    project: makeProject(files, dir),
    toWindows,
    play,
    run: (command, { input = '', ...options } = {}) => startAsUser(command, options).finish(input),
  };
}

/** A host starts PowerShell for many hooks at once, which under Wine takes longer than their time limits allow for. */
function allowMoreTime(folder) {
  for (const file of fg.sync(['hooks/hooks.json', '.*/settings.json'], { cwd: folder, absolute: true })) {
    const longer = (key, value) => (key === 'timeout' ? value * 30 : value);
    fs.writeJsonSync(file, JSON.parse(fs.readFileSync(file, 'utf8'), longer));
  }
}
