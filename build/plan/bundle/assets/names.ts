// The ways in which a module's text names a file that it reads at run time.
import fs from 'node:fs';
import path from 'node:path';

export const CODE = /\.([cm]?[jt]sx?|map)$/;

const TEXT = String.raw`["'\x60][^"'\x60\n$]+["'\x60]`;
const OWN_FOLDER = String.raw`(?:[\w$.]*dirname[\w$]*(?:\([^\n,]*?\)+)?)`;
/** The ways to name a path from the module's own folder. The first group holds its parts, each in quotes. */
const BESIDE_MODULE = [
  new RegExp(String.raw`\b(?:join|resolve)\)?\(\s*${OWN_FOLDER}((?:\s*,\s*${TEXT})+)`, 'g'),
  new RegExp(String.raw`\bnew URL\(\s*(${TEXT})\s*,\s*import\.meta\.url`, 'g'),
  new RegExp(String.raw`dirname\s*\+\s*(${TEXT})`, 'g'),
  /dirname(\}\/[^`$]+[`$])/g,
];
/** Only a `require` that is made for the module's own place asks about the plugin's packages. */
const OWN_REQUIRE = String.raw`[\w$.]{0,40}[cC]reateRequire\( *(?:import\.meta\.\w+|__filename) *\)`;
const REQUIRE_VARIABLE = new RegExp(String.raw`\b(\w+) *= *(?:(${OWN_REQUIRE})|[\w$.]*[cC]reateRequire\()`, 'g');

/**
 * Matches the calls in this text that ask where a file is. The groups are `import.meta` if that is what is asked, the
 * quote, the name or its fixed start, and the call's end if the name is whole.
 */
export function resolveCallsIn(text: string): RegExp {
  const isOwn = new Map([['require', true]]);
  for (const [, name = '', own] of text.matchAll(REQUIRE_VARIABLE)) isOwn.set(name, own !== undefined);
  const variables = [...isOwn].filter(([, own]) => own).map(([name]) => String.raw`(?<![\w$.])${name}`);
  const resolver = [String.raw`(\bimport\.meta)`, OWN_REQUIRE, ...variables].join('|');
  // A second argument says where else to look, such as in the user's project.
  const name = String.raw`(["'\x60])(?![^"'\x60]*\2\s*,\s*[^\s)])([\w@.][\w@./-]*)(\2[\s,]*\))?`;
  return new RegExp(String.raw`(?:${resolver})\.resolve\(\s*${name}`, 'g');
}

export const resolveCalls = (text: string) =>
  text.includes('.resolve(') ? [...text.matchAll(resolveCallsIn(text))] : [];

export interface NamedPath {
  file: string;
  /** Where the text names it. */
  index: number;
}

/** The files and folders that exist where the module's text points from its own folder. */
export function pathsBeside(module: string, text: string): NamedPath[] {
  return BESIDE_MODULE.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(({ 1: quoted = '', index }) => {
    const parts = quoted.split(/["'`]\s*,\s*["'`]/).map((part) => part.replace(/^[\s,]*["'`}]|["'`$]$/g, ''));
    const file = path.join(path.dirname(module), ...parts);
    return fs.existsSync(file) ? { file, index } : [];
  });
}
