import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';

/**
 * For a host whose approval of a plugin covers every file in its folder. The function that this returns says what has
 * changed there since, if anything has.
 */
export function watchApprovedFolder(folder: string): () => string | undefined {
  const approved = hashFiles(folder);
  return () => {
    const now = hashFiles(folder);
    const changed = [...now.keys(), ...approved.keys()].find((file) => now.get(file) !== approved.get(file));
    return (
      changed &&
      `the plugin changed ${changed} in its own folder, which turns all its hooks off until the user approves them ` +
        'again. Write to ctx.dataDir or $CLAUDE_PLUGIN_DATA instead.'
    );
  };
}

function hashFiles(cwd: string): Map<string, string> {
  const files = fg.sync('**', { cwd, dot: true, followSymbolicLinks: false, ignore: ['**/__pycache__/**'] });
  const hash = (file: string) =>
    createHash('sha1')
      .update(fs.readFileSync(path.join(cwd, file)))
      .digest('hex');
  return new Map(files.sort().map((file) => [file, hash(file)]));
}
