import fs from 'node:fs';
import type { JsonObject } from '../model/hook.ts';
import { isObject } from '../model/json.ts';
import { MAX_PAYLOAD_BYTES, MAX_PAYLOAD_DEPTH, REPLY_MARK } from '../model/protocol.ts';
import { codeOf, sleep } from './builtins.ts';

const [QUOTE, BACKSLASH, OPENING_BRACE, CLOSING_BRACE] = [0x22, 0x5c, 0x7b, 0x7d];

/** Reads one JSON object from stdin. It returns once the object is whole, as a host may never close the stream. */
export function readPayload(): JsonObject {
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
    const payload = parse(buffer.toString('utf8', 0, size));
    if (payload && isTooDeep(payload, 1)) throw new Error(`the payload nests over ${MAX_PAYLOAD_DEPTH} levels deep`);
    if (payload) return payload;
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

/**
 * The launcher passes descriptor 3 for the reply and sends stdout nowhere, so nothing that a hook or its children
 * print can mix with it. Windows cannot pass a descriptor, so there the launcher keeps only the marked lines.
 */
export function writeReply(text: string, marked: boolean): void {
  const lines = marked ? `\n${text.replace(/^/gm, REPLY_MARK)}\n` : `${text}\n`;
  const bytes = Buffer.from(lines);
  for (let sent = 0; sent < bytes.length; ) sent += whenReady(() => fs.writeSync(marked ? 1 : 3, bytes, sent));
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

function parse(text: string): JsonObject | undefined {
  try {
    // trim() also drops the BOM that PowerShell puts in front.
    const value: unknown = JSON.parse(text.trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_PAYLOAD_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}
