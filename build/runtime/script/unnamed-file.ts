import fs from 'node:fs';

/** A descriptor from which a child can read this text, in a file that is already unlinked. */
export function unnamedFile(dir: string, text: string): number {
  const file = `${dir}/input-${process.pid}`;
  const descriptor = fs.openSync(file, 'w+', 0o600);
  try {
    fs.unlinkSync(file);
    // A write at a stated position leaves the descriptor at the start.
    if (fs.writeSync(descriptor, text, 0) < Buffer.byteLength(text)) throw new Error('the disk is full');
    return descriptor;
  } catch (cause) {
    fs.closeSync(descriptor);
    throw cause;
  }
}
