import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { type Access, type Isolation, IsolationError, realHomes } from './isolation.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** A Seatbelt profile. Untested. Loopback is the machine's own here, so only the model's port is open. */
export async function isolateMacos({ readable, writable }: Access): Promise<Isolation> {
  if (!existsSync(SANDBOX_EXEC)) throw new IsolationError(`${SANDBOX_EXEC} is missing.`);
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  // Paths go in as parameters, so that none needs quoting.
  const parameters: string[] = [];
  const rules = (rule: string, paths: string[]) =>
    paths.map((path) => `(${rule} (subpath (param "P${parameters.push(path) - 1}")))`);
  const profile = [
    '(version 1) (allow default)',
    '(deny network* file-write* signal appleevent-send lsopen job-creation)',
    '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))',
    '(allow signal (target same-sandbox))',
    `(allow network-outbound (remote ip "localhost:${(listener.address() as AddressInfo).port}"))`,
    '(allow file-write* (regex #"^/dev/(null|zero|ptmx|ttys[0-9]+|fd/[0-9]+)$"))',
    ...rules('deny file-read-data', realHomes()),
    ...rules('allow file-read-data', [...readable, ...writable]),
    ...rules('allow file-write*', writable),
  ].join('\n');
  return {
    listener,
    prefix: [SANDBOX_EXEC, ...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', profile],
    close: async () => void listener.close(),
  };
}
