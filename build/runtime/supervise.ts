// `node supervise.cjs ENTRY [--resume]`, with the host's payload on stdin, or else a journal. It prints the reply.
import fs from 'node:fs';
import { CERTIFICATES_VARIABLE, HIDDEN_PREFIX } from '../model/launch.ts';
import { childProcess } from '../util/builtins.ts';
import { restoreNodeVariables } from '../util/node-variables.ts';
import { supervise } from './supervisor.ts';

async function main([entry = '', flag]: string[]): Promise<void> {
  // The launcher knows whether the entry needs the certificates, and has hidden them if it does not.
  const offline = HIDDEN_PREFIX + CERTIFICATES_VARIABLE in process.env;
  restoreNodeVariables();
  const journal = flag === '--resume' ? fs.readFileSync(0, 'utf8') : undefined;
  const { spawn } = childProcess();
  const reply = await supervise({
    spawn,
    command: [process.execPath, `${__dirname}/start.cjs`, entry],
    journal,
    offline,
  });
  if (reply !== undefined) return void process.stdout.write(reply);
  // Under Git Bash no launcher is left to say this.
  process.stderr.write(`The hooks in ${__dirname} could not run. They need Node.js 18 and an undamaged install.\n`);
  process.exitCode = 1;
}

void main(process.argv.slice(2));
