// `node relay-client.mjs PORT REQUEST` stands for a Windows program: it has that program's streams and exit code.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [port, request] = process.argv.slice(2);
const socket = connect(Number(port), '127.0.0.1');
socket.write(`${request}\n`);
process.stdin
  .setEncoding('utf8')
  .on('data', (input) => socket.write(`${JSON.stringify({ input })}\n`))
  .on('end', () => socket.write('{}\n'));

// This code stands if Wine ends before the program does.
process.exitCode = 1;
for await (const line of createInterface({ input: socket })) {
  const { stream, text, exitCode } = JSON.parse(line);
  if (stream) process[stream].write(text);
  else {
    process.exitCode = exitCode;
    break;
  }
}
socket.destroy();
process.stdin.destroy();
