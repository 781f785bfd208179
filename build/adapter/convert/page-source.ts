// Reads a component's file, whether Markdown or TOML, as one page in Claude's form.
import { parse as parseToml } from 'smol-toml';
import type { JsonObject } from '../../model/hook.ts';
import type { SourceFile } from '../../model/plugin.ts';
import { type Component, isTomlCommand } from '../components.ts';
import { unsupported } from '../differences.ts';
import { type Page, readPage } from '../front-matter.ts';
import type { Finding } from '../types.ts';

// Every host reads the same pages.
const parsed = new WeakMap<Buffer, Page | Finding>();

/** The page, or why there is none. */
export function pageOf({ file, overrides }: Component): Page | Finding {
  const page = parsed.get(file.content) ?? (isTomlCommand(file.path) ? fromToml(file) : readPage(String(file.content)));
  parsed.set(file.content, page);
  return overrides && 'fields' in page ? { ...page, fields: { ...page.fields, ...overrides }, strict: false } : page;
}

function fromToml({ path, content }: SourceFile): Page | Finding {
  let command: JsonObject;
  try {
    command = parseToml(new TextDecoder().decode(content));
  } catch (cause) {
    return unsupported(`${path} is not valid TOML: ${(cause as Error).message.split('\n')[0]}`);
  }
  const { prompt, description } = command;
  if (typeof prompt !== 'string') return unsupported(`${path} has no \`prompt\``);
  const body = prompt.replaceAll('{{args}}', '$ARGUMENTS');
  return { fields: description ? { description } : {}, body, strict: false };
}
