import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

/** Loads the plugin's own files through V8's code cache, as compiling them is half of what a hook adds to Node's start. */
export interface Loader {
  /** Like `require`, for a file beside the dispatcher. */
  load(name: string): unknown;
  /** Keeps what had no cache yet. Called last, so that the functions which ran are in it. */
  save(): void;
}

export function openLoader(codeDir: string, cacheDir: string): Loader {
  const uncached: [file: string, source: Buffer, script: vm.Script][] = [];
  const loader: Loader = {
    load(name) {
      const filename = `${codeDir}/${name}`;
      const source = fs.readFileSync(filename);
      const text = source.toString();
      // Only Node's own loader can serve a dynamic import.
      if (name.includes('/') && text.includes('import(')) return require(filename);
      const cacheFile = `${cacheDir}/${name.replace('/', '-')}.${process.version}-${process.arch}`;
      const cachedData = cacheOf(source, cacheFile);
      const wrapped = `(function (exports, require, module, __filename, __dirname, loader) {${text}\n})`;
      const script = new vm.Script(wrapped, { filename, cachedData });
      if (!cachedData || script.cachedDataRejected) uncached.push([cacheFile, source, script]);
      const module = { exports: {} };
      script.runInThisContext()(module.exports, require, module, filename, path.dirname(filename), loader);
      return module.exports;
    },
    save() {
      try {
        // A traced run is a test, whose folders are thrown away.
        for (const [file, source, script] of process.env.HOOKWRIGHT_TRACE ? [] : uncached) {
          fs.mkdirSync(cacheDir, { recursive: true, mode: 0o700 });
          const temporary = `${file}.${process.pid}`;
          const code = script.createCachedData();
          fs.writeFileSync(temporary, Buffer.concat([source, code, code]), { mode: 0o600 });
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
 * V8 checks only lengths, and crashes on damaged code. So a cache holds the very source that it was made from, and
 * then the code twice: comparing is quicker than loading a hash function.
 */
function cacheOf(source: Buffer, file: string): Buffer | undefined {
  try {
    const stored = fs.readFileSync(file);
    const middle = (source.length + stored.length) >> 1;
    const code = stored.subarray(middle);
    const intact = source.compare(stored, 0, source.length) === 0 && code.compare(stored, source.length, middle) === 0;
    return intact ? code : undefined;
  } catch {
    return undefined;
  }
}
