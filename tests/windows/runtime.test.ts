// The dispatcher, guards and server launcher in Windows Node. The launchers have tests of their own, so none is started.
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { pluginFiles } from '../support/project.ts';
import { describeWindows } from './support/machine.ts';
import { BASH, MODULES, NODE, pathWith } from './support/wine.ts';

const FS = "require('node:fs')";
const ARGUMENTS = ['a b', '%OS%', 'x"&echo y', '*', '{a,b}', "it's", 'é^!|<', 'C:\\a b\\', '\\\\server\\x', '/c/x'];
/** The form of the shims that npm writes. */
const SHIM = '@ECHO off\r\nnode "%~dp0show.cjs" %*\r\n';

describeWindows('under Wine', (addUser) => {
  /** Builds a plugin for Codex, which starts no script itself. `fire` runs the hooks of an event, and gives the reply. */
  function install(hooks, registry = {}, files = {}) {
    const user = addUser({ ...pluginFiles(hooks, { hosts: ['codex'], ...registry }), ...files });
    const project = user.project.generate();
    const cwd = user.toWindows(project.dir);
    async function fire(event, fields = {}, env = {}) {
      const line = project.json('dist/codex/acme/hooks/hooks.json').hooks[event][0].hooks[0].command;
      const [, key] = /^set \S+ (\S+);/.exec(line);
      const input = JSON.stringify({ session_id: 's', hook_event_name: event, cwd, prompt: 'café', ...fields });
      const { stdout } = await user.run([NODE, project.path('dist/codex/acme/hookwright/supervise.cjs'), key], {
        input,
        env,
      });
      const reply = JSON.parse(stdout || '{}');
      return { ...reply, ...reply.hookSpecificOutput };
    }
    return { ...user, cwd, fire };
  }
  const onPrompt = (hook) => ({ event: 'UserPromptSubmit', timeout: '2m', ...hook });

  test('guards see each spelling of a path in one form', async () => {
    const code = `import { commands, paths } from 'hookwright/guard';
export default ({ cwd, prompt }) => {
  const read = ([shell, command]) => ({ cwd, shell, tool_name: 'Bash', tool_input: { command } });
  const seen = (call) => paths(typeof call === 'string' ? { cwd, tool_name: 'Read', tool_input: { file_path: call } } : read(call));
  const [command] = commands(read(['posix', 'cd /c/app && git log > out'])).slice(-1);
  return { context: JSON.stringify({ command, found: JSON.parse(prompt).map((call) => seen(call).at(-1)?.path) }) };
};`;
    const { fire, cwd } = install(
      { show: onPrompt({ handler: 'show.ts' }) },
      { files: { 'show.ts': code } },
      { '.env': '' },
    );
    const slashed = cwd.replaceAll('\\', '/');
    const msys = slashed.replace('C:', '/c');
    const spellings = [
      '.env',
      '.ENV',
      '.env.',
      '.env::$DATA',
      `${cwd}\\.env`,
      `${slashed.toLowerCase()}/.env`,
      `${msys}/.env`,
      `/cygdrive${msys}/.env`,
      `\\\\?\\${cwd}\\.env`,
      '~\\project\\.env',
      ['posix', `cat "${msys}"/.e*`],
      ['posix', `cd "${msys}/src-hooks" && cat ../.env`],
      ['powershell', `Get-Content "\\\\?\\${cwd}\\.env"`],
      ['powershell', 'Get-Content $env:USERPROFILE\\project\\.E*'],
    ];
    const others = [['powershell', 'Remove-Item \\a\\b'], '/d/b', ['posix', 'echo > NUL']];
    const reply = await fire('UserPromptSubmit', { prompt: JSON.stringify([...spellings, ...others]) });
    expect(JSON.parse(reply.additionalContext)).toMatchObject({
      found: [...spellings.map(() => `${slashed}/.env`), 'C:/a/b', 'D:/b', null],
      command: { cwd: 'C:/app', redirects: [{ path: 'C:/app/out' }] },
    });
  });

  test('a path rule holds in any case and spelling', async () => {
    const { fire, cwd } = install({
      keys: { event: 'PreToolUse', if: ['Write(/keys/**)', 'Write(//d/vault/**)'], deny: 'No' },
    });
    const decisionOn = async (file) =>
      (await fire('PreToolUse', { tool_name: 'Bash', tool_input: { command: `Remove-Item "${file}"` } }))
        .permissionDecision;
    const files = [`\\\\?\\${cwd.toLowerCase()}\\KEYS\\a`, 'D:\\Vault\\a', 'other\\a'];
    expect(await Promise.all(files.map(decisionOn))).toEqual(['deny', 'deny', undefined]);
  });

  test("a shell script runs in Git Bash, which is off PATH, and never in WSL's bash", async () => {
    const script = `#!/bin/bash\nprintf '%s\\n' "\${0##*/}" "$@"`;
    const { fire, home, toWindows } = install(
      { show: onPrompt({ script: 'show.sh', args: ARGUMENTS }) },
      { files: { 'show.sh': script } },
    );
    const wsl = path.join(home, 'AppData/Local/Microsoft/WindowsApps/bash.exe');
    fs.outputFileSync(wsl, '');
    const env = { PATH: `${pathWith(NODE)};${toWindows(path.dirname(wsl))}` };
    expect((await fire('UserPromptSubmit', {}, env)).systemMessage).toContain('it comes with Git for Windows');

    fs.copySync(path.dirname(BASH.slice(2).replaceAll('\\', '/')), path.join(home, 'AppData/Local/Programs/Git/bin'));
    expect((await fire('UserPromptSubmit', {}, env)).additionalContext?.split('\n')).toEqual(['show.sh', ...ARGUMENTS]);
  });

  test('a .cmd shim starts as an interpreter or a server, and its arguments stay text', async () => {
    const mcpServers = {
      shim: { command: 'show', args: [...ARGUMENTS, '${user_config.level}'] },
      npx: { command: 'npx', args: ['--version', '${user_config.level}'] },
      lines: { command: 'show', args: ['a\nb', '${user_config.level}'] },
    };
    const { fire, run, project, toWindows, home } = install(
      { show: onPrompt({ script: 'any.txt', interpreter: 'show', args: ARGUMENTS }) },
      {
        options: { level: { type: 'string', default: 'high', description: 'Level' } },
        files: { 'any.txt': '', '.mcp.json': JSON.stringify({ mcpServers }) },
      },
      { '../npm/show.cmd': SHIM, '../npm/show.cjs': `console.log('got', JSON.stringify(process.argv.slice(2)));` },
    );
    const shims = path.join(home, 'npm');
    const npm = `${MODULES.slice(2).replaceAll('\\', '/')}/npm`;
    fs.copySync(`${npm}/bin/npx.cmd`, `${shims}/npx.cmd`);
    fs.ensureSymlinkSync(npm, `${shims}/node_modules/npm`);
    const env = { PATH: `${pathWith(NODE)};${toWindows(shims)}` };
    const got = (text) => JSON.parse(text.slice('got'.length));
    const serve = (name) => run([NODE, project.path('dist/codex/acme/hookwright/serve.cjs'), name], { env });

    expect(got((await fire('UserPromptSubmit', {}, env)).additionalContext).slice(1)).toEqual(ARGUMENTS);
    expect(got((await serve('shim')).stdout)).toEqual([...ARGUMENTS, 'high']);
    expect((await serve('npx')).stdout).toContain(fs.readJsonSync(`${npm}/package.json`).version);
    expect(await serve('lines')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('line break') });
  });

  test('PowerShell scripts and lines read and write UTF-8, and can refuse', async () => {
    const prompt = '([Console]::In.ReadToEnd() | ConvertFrom-Json).prompt';
    const { fire } = install(
      {
        file: onPrompt({ script: 'show.ps1', args: ['-Name', 'é 日本'] }),
        line: onPrompt({ command: { windows: `"line 日本 " + ${prompt}` } }),
        stop: { event: 'Stop', timeout: '2m', script: 'stop.ps1' },
      },
      {
        files: {
          'show.ps1': `param($Name)\n"file $Name " + ${prompt}`,
          'stop.ps1': `[Console]::Error.Write('Pas encore, 日本'); exit 2`,
        },
      },
    );
    expect((await fire('UserPromptSubmit')).additionalContext).toBe('file é 日本 café\n\nline 日本 café');
    expect((await fire('Stop')).reason).toContain('Pas encore, 日本');
  });

  test('parallel calls lose no update of the state', async () => {
    const code = `(_, ctx) => {
      let last;
      for (let turn = 0; turn < 10; turn++) {
        last = ctx.state.update('count', (count = 0) => count + 1);
        // A read takes no lock, and Windows cannot replace a file while it is being read.
        for (let read = 0; read < 10; read++) ctx.state.get('count');
      }
      return { context: String(last) };
    }`;
    const { fire } = install({ count: onPrompt({ code }) });
    const replies = await Promise.all(Array.from({ length: 5 }, () => fire('UserPromptSubmit')));
    expect(Math.max(...replies.map(({ additionalContext }) => Number(additionalContext)))).toBe(50);
  });

  test("the host waits for a handler's timer and for an answer, but not for an idle connection", async () => {
    const timer = `() => { setTimeout(() => ${FS}.writeFileSync('timer', 'done'), 1200); }`;
    const socket = `() => {
      const net = require('node:net');
      const peer = net.createServer((client) => setTimeout(() => client.write('done'), 1200).unref());
      const ask = () => net.connect(peer.address().port, '127.0.0.1').on('data', (text) => ${FS}.writeFileSync('socket', text)).write('?');
      peer.listen(0, '127.0.0.1', ask);
    }`;
    const { fire, project } = install({
      timer: onPrompt({ code: timer }),
      socket: onPrompt({ code: socket, timeout: '10m' }),
    });
    expect(await fire('UserPromptSubmit')).toEqual({});
    expect([project.read('timer'), project.read('socket')]).toEqual(['done', 'done']);
  });
});
