// What Claude does to a page's text before the model reads it, for hosts that do not.
import { filesBelow, ROOT_PLACEHOLDER } from '../components.ts';
import { degraded, emulated } from '../differences.ts';
import { namesIn } from '../front-matter.ts';
import type { Finding } from '../types.ts';
import type { HostPage, PageForm, Target } from './conversion.ts';
import { defaultText, isFixed, replaceOptions, undeclaredOptions } from './options.ts';

// It starts at the `!`, which is rare in a page, as that makes the search several times as fast.
export const INLINE_SHELL = /!(?:(?<=(?:^|\s)!)`[^`\n]+`|(?<=^```!))/m;
const ROOT = /\$\{?CLAUDE_PLUGIN_ROOT\b/;
const SKILL_DIR = /\$\{?CLAUDE_SKILL_DIR\b/;
const FIRST_WORD = /(?:^|[`|;(]|&&|\$ )[ \t]*([\w.-]+)(?=[\s`;)]|$)/gm;
/** The placeholders that no note can make up for. */
const UNFILLED = /\$\{CLAUDE_(?:PLUGIN_DATA|SESSION_ID|EFFORT)\}/g;

/** Something in a page that the host leaves undone. `note` tells the model how to make up for it. */
interface Gap {
  note?: string;
  finding: Finding;
}

type Page = Pick<HostPage, 'kind' | 'name' | 'fields' | 'body'>;

/** The page's text with what can be filled in, and notes at the top for the rest. */
export function convertText(page: Page, form: PageForm, target: Target): { body: string; findings: Finding[] } {
  const findings = undeclaredOptions(page.body, target.plugin);
  let body = replaceOptions(page.body, target.plugin, (name, option) => {
    if (option.secret) return `[the secret option ${name}, which a page does not get]`;
    if (!isFixed(option))
      findings.push(degraded(`its text has the default of option \`${name}\`, not the user's value`));
    return option.default === undefined ? `[the option ${name}, which is not set]` : defaultText(option);
  });
  const root = form.placeholders?.[ROOT_PLACEHOLDER];
  const folder = root && page.kind === 'skills' ? { '${CLAUDE_SKILL_DIR}': `${root}/skills/${page.name}` } : {};
  for (const [claudes, own] of Object.entries({ ...form.placeholders, ...folder }))
    body = body.split(claudes).join(own);

  const filled = { ...page, body };
  const gaps = [...folderGaps(filled, form, target), ...argumentGaps(filled, form), ...otherGaps(filled, form)];
  const notes = gaps.flatMap(({ note }) => (note ? `> ${note}\n` : []));
  return {
    body: notes.length ? `\n${notes.join('')}\n${body}` : body,
    findings: [...findings, ...gaps.map(({ finding }) => finding)],
  };
}

/** Whether the text is of no use to a model that cannot find the plugin's folder. */
export const needsFolder = (body: string, target: Target): boolean =>
  ROOT.test(body) || SKILL_DIR.test(body) || programsIn(body, target).length > 0;

/** The install path is unknown at build time, so the model works it out from the folder that the host tells it. */
function folderGaps({ kind, body }: Page, form: PageForm, target: Target): Gap[] {
  const hint = kind === 'skills' ? "the folder two levels above this skill's base directory" : form.rootHint;
  const root = form.placeholders?.[ROOT_PLACEHOLDER] ?? hint;
  const gaps: Gap[] = [];
  if (ROOT.test(body)) {
    const here = root ? 'that is left to the model' : "the model cannot find the plugin's folder";
    gaps.push({
      note: root && `CLAUDE_PLUGIN_ROOT is not set. Wherever it appears, write the path of ${root}.`,
      finding: degraded(`only Claude Code fills in CLAUDE_PLUGIN_ROOT; here ${here}`),
    });
  }
  if (SKILL_DIR.test(body)) {
    gaps.push({
      note: "CLAUDE_SKILL_DIR is not set. Wherever it appears, write this skill's base directory.",
      finding: leftToModel('fills in CLAUDE_SKILL_DIR'),
    });
  }
  const programs = programsIn(body, target).map((name) => `\`${name}\``);
  if (programs.length) {
    gaps.push({
      note: root && `Not on PATH: ${programs.join(', ')}. Run each by its full path, from bin/ in ${root}.`,
      finding: degraded(`names a program of bin/, which is not on PATH${root ? '; a note says where it is' : ''}`),
    });
  }
  return gaps;
}

function argumentGaps({ kind, fields, body }: Page, form: PageForm): Gap[] {
  if (kind === 'agents') return [];
  const named = namesIn(fields.arguments);
  // Elsewhere `$1` is far more likely to be part of a shell script, or a price.
  const takesArguments = 'argument-hint' in fields || body.includes('$ARGUMENTS');
  const notes = [
    body.includes('$ARGUMENTS') &&
      !form.placeholders?.$ARGUMENTS &&
      'The ARGUMENTS placeholder stands for the text that the user gave with this request.',
    (body.includes('$ARGUMENTS[') || (takesArguments && /\$\d/.test(body))) &&
      'A numbered placeholder stands for one word of the text that the user gave with this request, counting from 0.',
    named.length > 0 &&
      `These placeholders stand for the words that the user gave with this request, in order: ${named.join(', ')}.`,
  ];
  const finding = emulated('a note tells the model what its arguments stand for');
  return notes.flatMap((note) => (note ? { note, finding } : []));
}

function otherGaps({ kind, fields, body }: Page, form: PageForm): Gap[] {
  const gaps: Gap[] = (body.match(UNFILLED) ?? []).map((placeholder) => ({
    finding: degraded(`only Claude Code fills in \`${placeholder}\``),
  }));
  if (body.includes('${CLAUDE_PROJECT_DIR}')) {
    gaps.push({
      note: "CLAUDE_PROJECT_DIR is not set. Wherever it appears, write the path of the project's folder.",
      finding: leftToModel('fills in CLAUDE_PROJECT_DIR'),
    });
  }
  const skills = form.keys?.includes('skills') ? [] : namesIn(fields.skills);
  if (skills.length) {
    gaps.push({
      note: `Before you start, load these skills: ${skills.join(', ')}.`,
      finding: emulated('a note tells the model to load its `skills`'),
    });
  }
  if (kind !== 'agents' && INLINE_SHELL.test(body)) {
    gaps.push({
      note: 'Commands marked with `!` have not been run. Run them first, and read their output in their place.',
      finding: leftToModel('runs its inline `!` commands'),
    });
  }
  return gaps;
}

const leftToModel = (what: string) => degraded(`only Claude Code ${what}; here that is left to the model`);

/** The programs of `bin/` that start a line or a stretch of code in this text. Claude puts that folder on PATH. */
function programsIn(body: string, { plugin, host }: Target): string[] {
  const programs = filesBelow(plugin, 'bin/')
    .filter((file) => file.hosts.includes(host))
    .map(({ path }) => path.slice('bin/'.length))
    .filter((name) => body.includes(name));
  if (!programs.length) return [];
  const firstWords = new Set(Array.from(body.matchAll(FIRST_WORD), ([, word]) => word));
  return programs.filter((name) => firstWords.has(name));
}
