import fs from 'node:fs';

/**
 * Where the journal's lines go in a long run of hooks that have nothing to say. Each write to the launcher wakes it,
 * which takes longer than a small handler does. The file outlives a host that ends all processes, so it must be given
 * only steps and times.
 */
export interface ProgressFile {
  path: string;
  /** False if the disk refuses, and from then on. */
  add(lines: string): boolean;
}

export function openProgressFile(path: string): ProgressFile | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path, 'wx', 0o600);
  } catch {
    // The launcher takes the lines, as it does in a short run.
    return undefined;
  }
  return {
    path,
    add(lines) {
      try {
        if (descriptor !== undefined && fs.writeSync(descriptor, lines) === lines.length) return true;
      } catch {
        // The disk is full.
      }
      // Nothing may follow a line that was cut short.
      descriptor = undefined;
      return false;
    },
  };
}

export const readProgressFile = (path: string): string => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : '');

export function removeProgressFile(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch {
    // A hook has cleared the data folder.
  }
}
