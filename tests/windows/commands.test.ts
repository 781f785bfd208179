// The authors' commands in Windows Node, compared with what they write on Linux.
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { packageRoot } from '../../build/util/package-root.ts';
import { makeProject, pluginFiles, scratch } from '../support/project.ts';
import { FOLDERS } from './support/install.ts';
import { describeWindows } from './support/machine.ts';
import { NODE } from './support/wine.ts';

const HOSTS = 'claude,copilot,codex,gemini,pi';
const CASES = `cases:
  denies:
    steps:
      - start: startup
        expect: { fired: house-rules }
      - tool: Bash
        input: { command: git push --force }
        expect: { denied: true, reason: Force pushes are off }
`;

describeWindows('under Wine', (addUser) => {
  /** A user with hookwright installed outside the project, and a project on Linux to compare with. */
  function addAuthor(files = {}) {
    const user = addUser(files);
    const modules = path.join(user.home, 'AppData/Roaming/npm/node_modules');
    for (const each of ['package.json', 'LICENSE', 'bin', 'schema', 'templates']) {
      fs.copySync(path.join(packageRoot, each), path.join(modules, 'hookwright', each));
    }
    for (const each of ['esbuild', '@esbuild']) {
      fs.copySync(path.join(FOLDERS.npm, 'node_modules', each), path.join(modules, each));
    }
    async function hookwright(...args) {
      const { exitCode, stdout, stderr } = await user.run([NODE, `${modules}/hookwright/bin/hookwright.cjs`, ...args]);
      expect(exitCode, `${args[0]}: ${stdout}${stderr}`).toBe(0);
      return stdout;
    }
    const onLinux = path.join(scratch(), 'project');
    fs.ensureDirSync(onLinux);
    return { ...user, hookwright, linux: makeProject(files, onLinux) };
  }
  const bytesOf = (project) =>
    Object.fromEntries(
      project
        .list()
        .filter((file) => !file.startsWith('node_modules/'))
        .map((file) => [file, project.read(file)]),
    );

  test('init, generate, check, audit, test, run, doctor and log work, and write the same bytes', async () => {
    const { project, linux, hookwright } = addAuthor();
    for (const args of [['init', '--name', 'acme', '--host', HOSTS], ['generate']]) {
      await hookwright(...args);
      expect(linux.cli(...args).status).toBe(0);
    }
    expect(bytesOf(project)).toEqual(bytesOf(linux));
    await hookwright('check');
    expect(await hookwright('audit')).toBe(linux.cli('audit').stdout);

    for (const each of [project, linux]) each.write({ 'src-hooks/cases.yaml': CASES });
    await hookwright('test', 'denies', '--update');
    linux.cli('test', 'denies', '--update');
    expect(project.read('src-hooks/cases.golden.json')).toBe(linux.read('src-hooks/cases.golden.json'));

    expect(await hookwright('run', 'house-rules')).toContain('Run the tests before you commit');
    expect(await hookwright('doctor')).toContain('node.exe');
    await hookwright('log');
  });

  test('test waits for a background hook, and sees paths with forward slashes', async () => {
    const code = `async (_, ctx) => {
      await new Promise((resolve) => setTimeout(resolve, 1500));
      require('node:fs').writeFileSync('late', require('node:path').join(ctx.projectDir, 'a', 'b'));
    }`;
    const waits = { steps: [{ prompt: 'go' }], after: { late: { equals: '{{project}}/a/b' } } };
    const { project, hookwright } = addAuthor({
      ...pluginFiles({ late: { event: 'UserPromptSubmit', background: true, code } }, { hosts: ['pi'] }),
      'src-hooks/cases.yaml': { cases: { waits } },
    });
    project.generate();
    expect(await hookwright('test', 'waits')).toContain('1 passed');
  });

  test('import writes the same bytes', async () => {
    const handler = { type: 'command', command: 'bash "${CLAUDE_PLUGIN_ROOT}/scripts/deep/guard.sh" é' };
    const { project, linux, hookwright } = addAuthor({
      '../old/.claude-plugin/plugin.json': JSON.stringify({ name: 'acme', version: '1.0.0' }),
      '../old/hooks/hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [handler] }] } }),
      '../old/scripts/deep/guard.sh': '#!/bin/bash\n. "$(dirname "$0")/../lib.sh"\n',
      '../old/scripts/lib.sh': 'exit 0\n',
      '../old/skills/review/SKILL.md': '---\nname: review\ndescription: Reviews a change\n---\nReview it.\n',
    });
    await hookwright('import', '..\\old');
    await hookwright('generate');
    linux.cli('import', '../old');
    expect(bytesOf(project)).toEqual(bytesOf(linux.generate()));
  });
});
