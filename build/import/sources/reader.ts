import { type Diagnostic, HookwrightError } from '../../model/diagnostic.ts';
import { type JsonFile, readJson } from './json-file.ts';

/** What the search for plugins reads with, and reports to. */
export interface SourceReader {
  /** Reads a file once, however often it is asked for. */
  json(absolute: string): JsonFile;
  /** For what the main plugin loads without, such as another host's manifest: a fault in it is only a warning. */
  leniently<T>(step: () => T[]): T[];
  diagnostics: Diagnostic[];
}

export function sourceReader(projectDir: string, diagnostics: Diagnostic[]): SourceReader {
  const files = new Map<string, JsonFile>();
  return {
    diagnostics,
    json(absolute) {
      if (!files.has(absolute)) files.set(absolute, readJson(absolute, projectDir));
      return files.get(absolute) as JsonFile;
    },
    leniently(step) {
      try {
        return step();
      } catch (cause) {
        if (!(cause instanceof HookwrightError)) throw cause;
        diagnostics.push(...cause.diagnostics.map(passedOver));
        return [];
      }
    },
  };
}

/** An error as a warning that the part with the fault was not imported. */
export const passedOver = (fault: Diagnostic): Diagnostic => ({
  ...fault,
  severity: 'warning',
  message: `${fault.message} It is not imported.`,
});
