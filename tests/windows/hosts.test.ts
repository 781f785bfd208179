// Whole sessions in the hosts' Windows builds. Each start of PowerShell takes a second, so one session shows much.
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { packageRoot } from '../../build/util/package-root.ts';
import { pluginFiles } from '../support/project.ts';
import { describeWindows, WINDOWS_HOSTS } from './support/machine.ts';
import { NODE, PWSH, pathWith } from './support/wine.ts';

const FS = "require('node:fs')";
const write = (file_path) => ({ tool: 'Write', input: { file_path, content: 'x' } });
const PEM_GUARD = { event: 'PreToolUse', if: 'Write(**/*.pem)', deny: 'No keys' };
const RULES = { event: 'SessionStart', context: 'Règles 日本' };

const HOOKS = {
  rules: RULES,
  variables: {
    event: 'SessionStart',
    code: `() => ({ env: { FROM_RESULT: "é $x 'y'" } })`,
  },
  'env-file': { event: 'SessionStart', script: 'hooks/env.cjs' },
  script: { event: 'UserPromptSubmit', script: 'hooks/prompt.mjs', args: ['a "b" %OS% é'] },
  hangs: { event: 'UserPromptSubmit', script: 'hooks/hangs.cjs', timeout: '8s' },
  later: {
    event: 'UserPromptSubmit',
    background: true,
    code: `(input) => { ${FS}.writeFileSync('background', input.prompt); }`,
  },
  'no-move': { event: 'PreToolUse', if: 'Bash(Move-Item *)', deny: 'No moves' },
  'no-keys': PEM_GUARD,
  rewrite: {
    event: 'PreToolUse',
    matcher: 'Bash',
    contains: 'original',
    code: `({ tool_input, shell }) => ({ input: { command: tool_input.command.replaceAll('original', shell) } })`,
  },
  redact: {
    event: 'PostToolUse',
    matcher: 'Bash',
    code: `({ output }) => ({ output: output.replace(/token-\\d+/, 'censuré') })`,
  },
  'not-yet': { event: 'Stop', code: `(input) => (input.stop_hook_active ? undefined : { deny: 'Run the tests' })` },
  own: { event: 'SessionStart', scope: 'project', code: '(_, ctx) => ({ context: `Project at ${ctx.projectDir}` })' },
};
const SCRIPTS = {
  'hooks/env.cjs': `const file = process.env.CLAUDE_ENV_FILE;
if (file) ${FS}.appendFileSync(file, "export FROM_FILE=' and ü'\\r\\n");`,
  'hooks/prompt.mjs': `import fs from 'node:fs';
console.log('Script got', JSON.parse(fs.readFileSync(0, 'utf8')).prompt, process.argv[2]);`,
  // Detached, as Node would otherwise have Windows end the child with its parent.
  'hooks/hangs.cjs': `const options = { detached: true, stdio: 'ignore', env: { ...process.env } };
const child = require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], options);
${FS}.writeFileSync('child', String(child.pid));
setInterval(() => {}, 1000);`,
};

/** One of this repository's plugins, where the host can see it. */
function ownPlugin({ home }, host, name) {
  const copy = path.join(home, 'plugins', name);
  fs.copySync(path.join(packageRoot, 'dist', host, name), copy);
  return copy;
}

describeWindows('under Wine', (addUser) => {
  test.each(Object.keys(WINDOWS_HOSTS))('%s runs the core of the contract, and our own plugins', async (host) => {
    const user = addUser({
      ...pluginFiles(HOOKS, { hosts: [host], files: SCRIPTS }),
      '.notes/team.md': 'Ship on Mondays.',
      '../vault/kafka.md': '# Kafka retention\n\nKafka retention is seven days.',
      '../.config/memory/config.json': '{ "vault": "~/vault" }',
      victim: '',
    });
    const project = user.project.generate();
    const shell = (command) => ({ native: WINDOWS_HOSTS[host].shellTool, input: { command } });
    const prompt = 'What is the Kafka retention, café?';
    const played = await user.play(host, {
      plugins: [project.path(`dist/${host}/acme`), ownPlugin(user, host, 'session'), ownPlugin(user, host, 'memory')],
      trustProject: true,
      steps: [
        { prompt },
        shell('Move-Item victim gone'),
        write('KEY.PEM'),
        shell(`Set-Content original.txt -Value "$env:FROM_RESULT$env:FROM_FILE"; 'token-' + 42`),
        { say: 'first try' },
      ],
    });

    expect(played).toMatchObject({ exitCode: 0, problems: [] });
    const first = played.requests.find(({ from }) => from === 'main').text;
    expect.soft(first).toContain(RULES.context);
    expect.soft(first).toContain(`Script got ${prompt} a "b" %OS% é`);
    expect.soft(first).toContain(`Project at ${user.toWindows(project.dir)}`);
    expect.soft(first).toContain('Ship on Mondays.');
    expect.soft(first).toContain('Kafka retention is seven days.');

    const [moved, wrote, rewritten] = played.calls.map(({ result }) => result);
    expect.soft(moved).toContain('No moves');
    expect.soft(wrote).toContain('No keys');
    expect.soft(rewritten).toContain('censuré');
    expect.soft(rewritten).not.toContain('token-42');
    expect
      .soft(['victim', 'gone', 'KEY.PEM', 'original.txt', 'powershell.txt'].filter(project.has))
      .toEqual(['victim', 'powershell.txt']);
    // Claude gives a hook in PowerShell no file for variables, and Gemini has no way to set any.
    if (host === 'claude') expect.soft(played.notices.join()).toContain('no CLAUDE_ENV_FILE');
    if (host === 'pi') expect.soft(project.read('powershell.txt').trim()).toBe("é $x 'y' and ü");
    expect.soft(played.requests.at(-1).added).toContain('Run the tests');

    expect.soft(project.read('background')).toBe(prompt);
    const probe = await user.run([NODE, '-e', `process.kill(${project.read('child')}, 0)`]);
    expect.soft(probe.stderr).toContain('ESRCH');
  });

  test.each(Object.keys(WINDOWS_HOSTS))('%s starts a server whose command is a .cmd shim', async (host) => {
    const mcpServers = { shim: { command: 'serve', args: ['-y', 'a b&c'] } };
    const user = addUser({
      ...pluginFiles({}, { hosts: [host], files: { '.mcp.json': JSON.stringify({ mcpServers }) } }),
      '../npm/serve.cmd': '@node "%~dp0serve.cjs" %*\r\n',
      '../npm/serve.cjs': `${FS}.writeFileSync(__dirname + '/arguments.json', JSON.stringify(process.argv.slice(2)));`,
    });
    const plugins = [user.project.generate().path(`dist/${host}/acme`)];
    const PATH = `${pathWith(NODE, PWSH)};${user.toWindows(path.join(user.home, 'npm'))}`;
    await user.play(host, { plugins, env: { PATH }, steps: [] });
    expect(user.project.json('../npm/arguments.json')).toEqual(mcpServers.shim.args);
  });

  // pi's extension uses the Node that runs pi, so it cannot lack one.
  test.each(['claude', 'gemini'])(
    '%s with no Node on PATH gives fixed context, warns, and obeys `required`',
    async (host) => {
      const hooks = {
        rules: RULES,
        optional: { event: 'UserPromptSubmit', code: '() => {}' },
        'no-keys': { ...PEM_GUARD, required: true },
      };
      const user = addUser(pluginFiles(hooks, { hosts: [host] }));
      const plugins = [user.project.generate().path(`dist/${host}/acme`)];
      const played = await user.play(host, { plugins, env: { PATH: pathWith(PWSH) }, steps: [write('a.pem')] });
      expect(played.requests.find(({ from }) => from === 'main').text).toContain(RULES.context);
      expect(played.notices.join()).toContain('Node.js was not found');
      expect(played.calls[0].result).toContain('[acme/no-keys] Node.js was not found');
      expect(user.project.has('a.pem')).toBe(false);
    },
  );
});
