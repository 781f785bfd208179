import { main } from './main.ts';

// As with `| head`.
process.stdout.on('error', () => {});
main(process.argv).then((code) => {
  process.exitCode = code;
});
