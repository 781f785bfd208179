const STRING = /"(?:[^"\\\n]|\\.)*"/.source;
const COMMENT = new RegExp(`(${STRING})|//.*|/\\*[^]*?\\*/`, 'g');
const TRAILING_COMMA = new RegExp(`(${STRING})|,(?=\\s*[}\\]])`, 'g');

/** JSON as people save it, with a BOM, comments and trailing commas, for code that ships and so has no parser. */
export function parseLooseJson(bytes: Uint8Array): unknown {
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  return JSON.parse(text.replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1').trim() || '{}');
}
