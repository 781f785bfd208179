import path from 'node:path';
import fs from 'fs-extra';
import { packageRoot } from '../../build/util/package-root.ts';
import { hookCall } from './calls.ts';
import { hookwright, makeProject, run, times } from './fixtures.ts';
import type { Row, Suite } from './measure.ts';

const TRANSCRIPT_BYTES = 100e6;
const STOP_PAYLOADS = { claude: 'Stop', copilot: 'agentStop' } as const;

const HANDLER = 'export default (_, ctx) => ({ message: ctx.transcript().lastTurn().answer });\n';
const SCRIPT = `#!/bin/sh
file=$(sed 's/.*"transcript_path":"\\([^"]*\\)".*/\\1/')
tail -c 2000 "$file" | grep -q '"text":"Four."' && echo '{"systemMessage":"Four."}'
`;

export const transcripts: Suite = {
  name: 'transcripts',
  rounds: 11,
  rows(scratch) {
    const built = (name: string, hook: object) => {
      const registry = { name: 'bench', version: '1.0.0', hooks: { only: { event: 'Stop', ...hook } } };
      const dir = makeProject(path.join(scratch, name), {
        'registry.yaml': registry,
        'last.ts': HANDLER,
        'last.sh': SCRIPT,
      });
      run(hookwright('generate'), dir);
      return dir;
    };
    const [handler, script] = [built('handler', { handler: 'last.ts' }), built('script', { script: 'last.sh' })];
    const files = { claude: longTranscript('claude', scratch), copilot: longTranscript('copilot', scratch) };
    const row = (host: keyof typeof files, work: string, dir: string): Row => {
      // The payload is older than the transcript's last line, so there is nothing to wait for.
      const fields = { transcript_path: files[host], transcriptPath: files[host], timestamp: 0 };
      return {
        name: `${host}: ${work}, 100 MB`,
        ...hookCall(host, path.join(dir, 'dist', host, 'bench'), STOP_PAYLOADS[host], dir, fields),
        isRight: ({ status, stdout }) => status === 0 && stdout.includes('Four.'),
        target: { ratio: 3 },
      };
    };
    const copies = path.join(script, 'data/copilot/transcripts');
    return [
      row('claude', 'the last turn', handler),
      row('copilot', 'the last turn', handler),
      { ...row('copilot', "a script's first copy", script), prepare: () => fs.removeSync(copies), target: undefined },
      row('copilot', "a script's later copy", script),
    ];
  },
};

/** One real session, again and again. */
function longTranscript(host: string, dir: string): string {
  const session = fs.readFileSync(path.join(packageRoot, 'tests/transcript/samples', `${host}.jsonl`), 'utf8');
  const copies = times(Math.ceil(TRANSCRIPT_BYTES / session.length), (index) =>
    session.replaceAll('call_', `call${index}_`),
  );
  const file = path.join(dir, `${host}.jsonl`);
  fs.writeFileSync(file, copies.join(''));
  return file;
}
