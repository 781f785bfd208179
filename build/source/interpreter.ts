import path from 'node:path';

const PYTHONS = [['python3'], ['python'], ['py']];
const BY_EXTENSION: Record<string, string> = {
  '.sh': 'bash',
  '.bash': 'bash',
  '.zsh': 'zsh',
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.rb': 'ruby',
  '.pl': 'perl',
  '.php': 'php',
  '.lua': 'lua',
  '.ps1': 'pwsh -NoProfile -ExecutionPolicy Bypass -File',
};

/** The programs that can run a script, best first. Empty if neither its shebang nor its extension tells. */
export function interpretersFor(file: string, content: Buffer, written?: string | string[]): string[][] {
  const shebang = /^#!(.*)/.exec(content.toString('utf8', 0, 512))?.[1];
  const line = written ?? shebang ?? BY_EXTENSION[path.extname(file).toLowerCase()] ?? '';
  const words = typeof line === 'string' ? line.trim().split(/\s+/) : line;
  const viaEnv = path.posix.basename(words[0] ?? '') === 'env' && !words.some((word) => /^\w+=/.test(word));
  const [program, ...args] = viaEnv ? words.slice(words[1] === '-S' ? 2 : 1) : words;
  if (!program) return [];

  // Systems keep one program in different folders, or under another name.
  const name = path.posix.basename(program);
  const others = /^python3?$/.test(name) ? PYTHONS : name === 'pwsh' ? [[name], ['powershell']] : [[name]];
  // A bare .sh file most often means bash, but a system without it can still try.
  if (line === 'bash' && !written) others.push(['sh']);
  return [...(program === name ? [] : [[program]]), ...others].map((head) => [...head, ...args]);
}
