import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

export function readSet(name) {
  const { notes, prompts } = parse(readFileSync(`${import.meta.dirname}/relevance/${name}.yaml`, 'utf8'));
  return { files: Object.fromEntries(Object.entries(notes).map(([title, text]) => [`${title}.md`, text])), prompts };
}

export const recalledIn = (result) => [...(result?.context ?? '').matchAll(/^\[\[(.*?)\]\]/gm)].map((link) => link[1]);

/** `missed`: prompts that got none of their notes. `noisy`: prompts that got a note that is not theirs. */
export async function grade(prompts, ask) {
  const report = { missed: [], noisy: [] };
  for (const [prompt, wanted] of Object.entries(prompts)) {
    const got = recalledIn(await ask(prompt));
    if (wanted.length > 0 && !got.some((title) => wanted.includes(title))) report.missed.push(prompt);
    if (got.some((title) => !wanted.includes(title))) report.noisy.push(`${prompt} -> ${got}`);
  }
  return report;
}
