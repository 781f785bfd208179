import path from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { guardPlugin, hookwright, makeProject, run, times, writeFiles } from './fixtures.ts';
import type { Row, Suite } from './measure.ts';
import { rulesyncProject } from './peers.ts';

const MAX_MEGABYTES = 500;
const clear = (dir: string) => () => {
  for (const name of ['dist', '.claude', '.claude-plugin', '.github', '.agents']) fs.removeSync(path.join(dir, name));
};
const holds = (dir: string, file: string, text: string) => fs.readFileSync(path.join(dir, file), 'utf8').includes(text);

export const builds: Suite = {
  name: 'builds',
  rounds: 11,
  rows: (scratch) => [
    ...[10, 1000].flatMap((count): Row[] => {
      const [fresh = '', built = ''] = ['fresh', 'built'].map((name) =>
        makeProject(path.join(scratch, `${name}-${count}`), guardPlugin(count)),
      );
      const [peerFresh = '', peerBuilt = ''] = ['fresh', 'built'].map((name) =>
        path.join(scratch, `peer-${name}-${count}`),
      );
      const peer = rulesyncProject(peerFresh, count);
      run(hookwright('generate'), built);
      run(rulesyncProject(peerBuilt, count), peerBuilt);
      const last = `guard-${count - 1}`;
      const ratio = count > 10 ? 1 / 2 : 1 / 5;
      return [
        {
          name: `generate, ${count} hooks`,
          command: hookwright('generate'),
          cwd: fresh,
          prepare: clear(fresh),
          isRight: ({ status }) =>
            status === 0 && holds(fresh, 'dist/copilot/bench/hookwright/handlers/PreToolUse.cjs', last),
          target: { ratio, of: `rulesync generate, ${count} hooks` },
        },
        {
          name: `rulesync generate, ${count} hooks`,
          command: peer,
          cwd: peerFresh,
          prepare: clear(peerFresh),
          isRight: ({ status }) => status === 0 && holds(peerFresh, '.claude/settings.json', last),
        },
        {
          name: `check, ${count} hooks`,
          command: hookwright('check'),
          cwd: built,
          isRight: ({ status, stdout }) => status === 0 && stdout.includes('up to date'),
          target: { ratio, of: `rulesync --check, ${count} hooks` },
        },
        {
          name: `rulesync --check, ${count} hooks`,
          command: [...peer, '--check'],
          cwd: peerBuilt,
          isRight: ({ status }) => status === 0,
        },
      ];
    }),
    watchEdit(path.join(scratch, 'watch')),
  ],
};

function watchEdit(dir: string): Row {
  makeProject(dir, guardPlugin(100));
  const editor = fileURLToPath(new URL('watch-edit.ts', import.meta.url));
  return {
    name: '`generate --watch`, one handler edited among 100',
    command: [process.execPath, '--import', import.meta.resolve('tsx'), editor],
    cwd: dir,
    isRight: ({ status }) => status === 0 && run(hookwright('check'), dir).includes('up to date'),
    reportedMs: ({ stdout }) => Number(stdout),
    target: { ratio: 5 },
  };
}

export const scale: Suite = {
  name: 'scale',
  rounds: 3,
  rows(scratch) {
    const reporter = path.join(
      writeFiles(scratch, { 'peak.cjs': `process.on('exit', () => console.error(process.resourceUsage().maxRSS));` }),
      'peak.cjs',
    );
    const [node = '', ...generate] = hookwright('generate', '--json');
    const command = [node, '--require', reporter, ...generate];
    let peak = 0;
    const wrote =
      (test: (count: number) => boolean): Row['isRight'] =>
      ({ status, stdout, stderr }) => {
        peak = Math.max(peak, Number(stderr) / 1024);
        return status === 0 && test(JSON.parse(stdout).written.length) && peak < MAX_MEGABYTES;
      };
    process.once('exit', () =>
      process.stderr.write(`Peak memory at scale: ${Math.round(peak)} MB (limit ${MAX_MEGABYTES})\n`),
    );

    return [10, 100].flatMap((count): Row[] => {
      const plugin = (index: number) =>
        Object.entries({
          ...guardPlugin(3, {}, { name: `p${index}` }),
          ...Object.fromEntries(
            times(100, (file) => [`data/${file % 10}/${file}.md`, `Note ${index}/${file}.\n`.repeat(150)]),
          ),
        }).map(([file, content]) => [`p${index}/${file}`, content]);
      const registry = {
        name: 'bench',
        version: '1.0.0',
        hosts: HOST_NAMES,
        plugins: times(count, (index) => `p${index}`),
      };
      const files = { 'registry.yaml': registry, ...Object.fromEntries(times(count, plugin).flat()) };
      const [fresh = '', built = ''] = ['fresh', 'built'].map((name) =>
        makeProject(path.join(scratch, `${name}-${count}`), files),
      );
      run(hookwright('generate'), built);
      const size = `${count} plugins and ${count * 100} files, nine hosts`;
      const tenth = (what: string) =>
        count === 100 ? { ratio: 12, of: `${what}, 10 plugins and 1000 files, nine hosts` } : undefined;
      return [
        {
          name: `generate, ${size}`,
          command,
          cwd: fresh,
          prepare: clear(fresh),
          isRight: wrote((written) => written > count * 500),
          target: tenth('generate'),
        },
        {
          name: `no change, ${size}`,
          command,
          cwd: built,
          isRight: wrote((written) => written === 0),
          target: tenth('no change'),
        },
      ];
    });
  },
};
