import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

/** Loads the plugin's own files through V8's code cache, as compiling them is half of what a hook adds to Node's start. */
export interface Loader {
  /** Undefined where there may be no cache. It exists only once something has been saved. */
  cacheDir?: string;
  /** Like `require`, for a file beside the dispatcher, but it runs the file each time. */
  load(name: string): unknown;
  /** As `load`, but all who ask get the one copy. */
  share(name: string): unknown;
  /** Keeps what had no cache yet. Called last, so that the functions which ran are in it. */
  save(): void;
}

// What makes a file's text a function. The cache holds them too, as joining them to a long text would copy it.
const HEAD = '(function (exports, require, module, __filename, __dirname, loader) {';
const TAIL = '\n})';

export function openLoader(codeDir: string, cacheDir?: string): Loader {
  const uncached: [file: string, source: string, script: vm.Script][] = [];
  const shared = new Map<string, unknown>();
  const loader: Loader = {
    cacheDir,
    load(name) {
      const filename = `${codeDir}/${name}`;
      const cacheFile = `${cacheDir}/${name.replace('/', '-')}.${process.version}-${process.arch}`;
      const cached = cacheDir ? readCache(cacheFile, filename) : undefined;
      const source = cached?.source ?? HEAD + fs.readFileSync(filename, 'utf8') + TAIL;
      // Only Node's own loader can serve a dynamic import, so such a file never has a cache.
      if (!cached && name.includes('/') && source.includes('import(')) {
        delete require.cache[filename];
        return require(filename);
      }
      const script = new vm.Script(source, { filename, cachedData: cached?.code });
      if (!cached || script.cachedDataRejected) uncached.push([cacheFile, source, script]);
      const module = { exports: {} };
      script.runInThisContext()(module.exports, require, module, filename, path.dirname(filename), loader);
      return module.exports;
    },
    share(name) {
      if (!shared.has(name)) shared.set(name, loader.load(name));
      return shared.get(name);
    },
    save() {
      // A traced run is a test, whose folders are thrown away.
      if (!cacheDir || process.env.HOOKWRIGHT_TRACE) return;
      try {
        for (const [file, source, script] of uncached) {
          fs.mkdirSync(cacheDir, { recursive: true, mode: 0o700 });
          const temporary = `${file}.${process.pid}`;
          fs.writeFileSync(temporary, cacheBytes(Buffer.from(source), script.createCachedData()), { mode: 0o600 });
          fs.renameSync(temporary, file);
        }
      } catch {
        // A read-only or full disk does without.
      }
    },
  };
  return loader;
}

/**
 * V8 checks only lengths, and crashes on damaged code. So after their two sizes, a cache holds the very source that it
 * was made from, and then the code twice: comparing is quicker than loading a hash function.
 */
function cacheBytes(source: Buffer, code: Buffer): Buffer {
  return Buffer.concat([Buffer.from(Uint32Array.of(source.length, code.length).buffer), source, code, code]);
}

/** Undefined unless the cache is whole, and was made from the source as it is now. */
function readCache(cacheFile: string, sourceFile: string): { source: string; code: Buffer } | undefined {
  try {
    const sizes = new Uint32Array(2);
    readInto(sizes, cacheFile, 0);
    const [sourceSize = 0, codeSize = 0] = sizes;
    const stored = Buffer.allocUnsafeSlow(sourceSize + 2 * codeSize);
    if (!codeSize || readInto(stored, cacheFile, sizes.byteLength) !== stored.length) return undefined;
    // One byte more shows a file that has grown.
    const file = Buffer.allocUnsafeSlow(sourceSize - HEAD.length - TAIL.length + 1);
    const code = stored.subarray(sourceSize + codeSize);
    const intact =
      file.compare(stored, HEAD.length, sourceSize - TAIL.length, 0, readInto(file, sourceFile, 0)) === 0 &&
      code.compare(stored, sourceSize, sourceSize + codeSize) === 0;
    const source = intact ? stored.toString('utf8', 0, sourceSize) : '';
    return source.startsWith(HEAD) && source.endsWith(TAIL) ? { source, code } : undefined;
  } catch {
    return undefined;
  }
}

/** readFileSync would ask for the size first, and that call costs more than reading. */
function readInto(bytes: NodeJS.ArrayBufferView, file: string, position: number): number {
  const descriptor = fs.openSync(file, 'r');
  const size = fs.readSync(descriptor, bytes, 0, bytes.byteLength, position);
  fs.closeSync(descriptor);
  return size;
}
