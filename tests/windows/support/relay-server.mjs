// Runs in Windows Node under Wine, and starts each program that relay-client.mjs asks for. Windows programs cannot use a
// Unix pipe, so their input and output travel over loopback, as lines of JSON.
import { spawn, spawnSync } from 'node:child_process';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

createServer((socket) => {
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  let child;

  function start({ command: [program, ...args], cwd, env, verbatim }) {
    child = spawn(program, args, { cwd, env: { ...process.env, ...env }, windowsVerbatimArguments: verbatim });
    child.stdin.on('error', () => {});
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => send({ stream, text }));
    }
    child.on('error', (error) => send({ stream: 'stderr', text: error.message }));
    child.on('close', (exitCode) => send({ exitCode }));
  }

  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      const message = JSON.parse(line);
      if (message.command) start(message);
      else if (message.input === undefined) child.stdin.end();
      else child.stdin.write(message.input);
    });
  socket.on('close', () => {
    if (child?.pid && child.exitCode === null) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
  });
}).listen(Number(process.argv[2]), '127.0.0.1', () => console.log('listening'));
