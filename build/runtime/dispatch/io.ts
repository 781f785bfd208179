import fs from 'node:fs';
import type { JsonObject } from '../../model/hook.ts';
import { parseObject } from '../../model/json.ts';
import { MAX_PAYLOAD_BYTES, MAX_PAYLOAD_DEPTH } from '../../model/protocol.ts';
import { codeOf, sleep } from '../../util/builtins.ts';

const [QUOTE, BACKSLASH, OPENING_BRACE, CLOSING_BRACE] = [0x22, 0x5c, 0x7b, 0x7d];

/** Reads one JSON object from stdin. It returns once the object is whole, as a host may never close the stream. */
export function readPayload(): { raw: JsonObject; text: string } {
  let buffer = Buffer.allocUnsafeSlow(64 * 1024);
  let size = 0;
  let isWhole: ReturnType<typeof braceCounter> | undefined;
  for (;;) {
    if (size === buffer.length) buffer = Buffer.concat([buffer], size * 4);
    const count = whenReady(() => fs.readSync(0, buffer, size, buffer.length - size, null));
    size += count;
    if (size > MAX_PAYLOAD_BYTES) throw new Error(`the payload is over the limit of ${MAX_PAYLOAD_BYTES >> 20} MB`);
    let last = size - 1;
    while (last > size - count && (buffer[last] as number) <= 0x20) last--;
    if (count > 0 && (buffer[last] !== CLOSING_BRACE || isWhole?.(buffer, size) === false)) continue;
    // trim() also drops the BOM that PowerShell puts in front.
    const text = buffer.toString('utf8', 0, size).trim();
    const raw = parseObject(text);
    if (raw && isTooDeep(raw, 1)) throw new Error(`the payload nests over ${MAX_PAYLOAD_DEPTH} levels deep`);
    if (raw) return { raw, text };
    if (count === 0) throw new Error('the payload is not a JSON object');
    isWhole ??= braceCounter();
  }
}

/** Reads each byte once. Parsing anew after every read that ends in a brace would take quadratic time. */
function braceCounter(): (buffer: Buffer, size: number) => boolean {
  let [at, depth, inString] = [0, 0, false];
  return (buffer, size) => {
    for (; at < size; at++) {
      const byte = buffer[at];
      if (byte === QUOTE) inString = !inString;
      else if (inString) at += Number(byte === BACKSLASH);
      else depth += Number(byte === OPENING_BRACE) - Number(byte === CLOSING_BRACE);
    }
    return depth === 0;
  };
}

/** Writes all of the text to one of the launcher's descriptors. */
export function send(descriptor: number, text: string): void {
  try {
    // Nearly always the first write takes it all, and needs no buffer.
    let sent = whenReady(() => fs.writeSync(descriptor, text));
    if (sent === Buffer.byteLength(text)) return;
    const bytes = Buffer.from(text);
    while (sent < bytes.length) sent += whenReady(() => fs.writeSync(descriptor, bytes, sent));
  } catch (cause) {
    // The host has ended the launcher. What a hook has begun should still finish.
    if (codeOf(cause) !== 'EPIPE') throw cause;
  }
}

function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (cause) {
      if (codeOf(cause) === 'EOF') return 0;
      if (codeOf(cause) !== 'EAGAIN') throw cause;
      sleep(1);
    }
  }
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_PAYLOAD_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}
