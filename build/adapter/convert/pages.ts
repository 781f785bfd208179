// Decides what each skill, agent and command becomes on a host, and where it goes.
import { isDeepStrictEqual } from 'node:util';
import { asText } from '../../model/json.ts';
import type { SourceFile } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { type Component, componentsOf, filesBelow, isTomlCommand, type PageKind, SKILL_FILE } from '../components.ts';
import { degraded, emulated, note, unsupported } from '../differences.ts';
import { type Page, writePage } from '../front-matter.ts';
import type { Finding, HostFile } from '../types.ts';
import type { CommandForm, HostPage, PageForm, Target } from './conversion.ts';
import { onlyFromPrompt, optionsIn, undeclaredOptions, withDirectOptions, withoutRepositoryValue } from './options.ts';
import { fieldsFor, keyFindings, MANUAL, withPlainValues } from './page-fields.ts';
import { pageOf } from './page-source.ts';
import { convertText, INLINE_SHELL, needsFolder } from './page-text.ts';

interface ConvertedPage {
  component: Component;
  files: HostFile[];
  findings: Finding[];
}
type Outcome = Omit<ConvertedPage, 'component'>;

/** What the pages so far have claimed. A host keeps only one of two skills with the same name. */
interface Taken {
  paths: Set<string>;
  skillNames: Set<string>;
}

/** A name that every host takes for a skill. */
const SKILL_NAME = /^\w[\w .:-]{0,63}$/;
/** Enough for `skills/`, the longest name that a folder can have, and a slash. */
const MAX_PATH_BYTES = 1024;
const AGENT_NOTE =
  '> These are the instructions of a subagent. If you can start one, give it these and the task. Otherwise follow them yourself.';

/** `files`, with each page in the host's form. */
export function withPages(files: SourceFile[], target: Target): HostFile[] {
  const converted = convertPages(target);
  const replaced = new Set(converted.map(({ component }) => component.file.path));
  const { readsToml } = commandForm(target) ?? {};
  const readsAgents = target.components.agents && target.conversion.agents !== 'skills';
  const kept = files.filter(({ path }) => {
    if (isTomlCommand(path)) return readsToml;
    // A host that has no agents passes over that folder, but the plugin's own scripts may read it.
    if (path.startsWith('agents/') && !readsAgents) return true;
    // Claude passes over the usual folder when its manifest names another, and other hosts would not.
    const isLeftOver = !target.direct && /^(agents|commands)\/[^/]+\.md$/.test(path);
    return !replaced.has(path) && !isLeftOver;
  });
  const all = [...kept, ...converted.flatMap((each) => each.files)];
  return [...new Map(all.map((file) => [file.path, file])).values()];
}

export function convertPages(target: Target): ConvertedPage[] {
  const components = componentsOf(target.plugin, target.host);
  const inPlace = components.filter(({ kind, name, file }) => file.path === pathOf(kind, name));
  const taken: Taken = { paths: new Set(inPlace.map(({ file }) => file.path)), skillNames: new Set() };
  return components.map((component) => ({ component, ...convertPage(component, target, taken) }));
}

/** The page as Markdown. If nothing in it has changed, that is the author's own file. */
export function markdownOf({ path, fields, body, source }: HostPage): HostFile {
  const isSame = source && source.body === body && isDeepStrictEqual(source.fields, fields);
  return isSame ? { ...source.file, path } : { path, content: writePage({ fields, body }) };
}

function convertPage(component: Component, target: Target, taken: Taken): Outcome {
  const { kind, file, twin } = component;
  const page = pageOf(component);
  if ('why' in page) return { files: [], findings: [page] };
  const how = target.components[kind];
  if (!how) return { files: [], findings: [unsupported(`${target.title} loads no ${kind} from a plugin`)] };

  const isToml = isTomlCommand(file.path);
  if (kind === 'commands' && commandForm(target)?.readsToml && (isToml || twin))
    return {
      files: [],
      findings: twin ? [note(`the host gets ${twin.path}, which is kept by hand, in its place`)] : [],
    };
  // The two formats quote a command's arguments differently, so a translation could run something else.
  if (isToml && (/[!@]\{/.test(page.body) || INLINE_SHELL.test(page.body))) {
    const why = `${file.path} runs a command or reads a file by its own syntax; add a Markdown command of that name`;
    return { files: [], findings: [unsupported(why)] };
  }

  const { files, findings } = target.direct
    ? asWritten(component, page, target)
    : adapted(component, page, target, taken);
  if (isToml) findings.unshift(emulated(`written as Markdown from ${file.path}`));
  return { files, findings: how === true ? findings : [how, ...findings] };
}

/** For a host that loads Claude's own layout. A page outside the usual folders ships with the plugin's other files. */
function asWritten({ kind, name, file }: Component, page: Page, target: Target): Outcome {
  const { plugin } = target;
  const findings = [
    ...keyFindings(kind, page.fields),
    ...undeclaredOptions(page.body, plugin),
    ...optionsIn(page.body, target).flatMap(([each, option]) => [
      ...withoutRepositoryValue(each, option),
      ...onlyFromPrompt(each, target),
    ]),
  ];
  const body = withDirectOptions(page.body, plugin);
  if (isTomlCommand(file.path))
    return { files: [{ path: pathOf(kind, name), content: writePage({ ...page, body }) }], findings };
  const isMirrored = !/^(skills|agents|commands)\//.test(file.path);
  if (isMirrored && body !== page.body)
    findings.push(degraded(`an option that is locked or has a hyphen is filled in only under ${kind}/`));
  const content = body === page.body ? file.content : withDirectOptions(file.content.toString(), plugin);
  return { files: isMirrored ? [] : [{ ...file, content }], findings };
}

function adapted(component: Component, page: Page, target: Target, taken: Taken): Outcome {
  const given = withPlainValues(page.fields);
  const kind = kindOn(target, component, { ...page, fields: given });
  const form = formOf(kind, target);
  const name = claimPath(kind, component, taken);
  const text = convertText({ kind, name, fields: given, body: page.body }, form, target);
  const { fields, findings } = fieldsFor(kind, component, { ...page, fields: given }, form);
  const isFormerAgent = component.kind === 'agents' && kind === 'skills';
  const isFormerSkill = component.kind === 'skills' && kind === 'commands';
  if (isFormerSkill) findings.push(emulated('offered as a command, so that only the user can start it'));
  if (name !== component.name) findings.push(emulated('its name gets a suffix, as another page has the same'));
  if (component.file.path === SKILL_FILE)
    findings.push(
      degraded(`it moves to skills/${name}/, so a relative path in it no longer starts at the plugin's root`),
    );
  if (kind === 'skills') {
    const wanted = component.kind === 'skills' ? asText(given.name) : undefined;
    fields.name = claimSkillName(wanted ?? name, name, taken);
    if (fields.name !== (wanted ?? name))
      findings.push(emulated(`named \`${fields.name}\`, a name that the host takes`));
  }

  const path = pathOf(kind, name);
  const hostPage: HostPage = {
    kind,
    name,
    path,
    fields: kind === 'commands' ? fields : { name: component.name, ...fields },
    body: isFormerAgent ? `\n${AGENT_NOTE}\n${text.body}` : text.body,
    source: page.strict ? { ...page, file: component.file } : undefined,
    resources: resourcesOf(component, target).map((each) => ({ ...each, path: `skills/${name}/${each.path}` })),
  };
  const written = form.write?.(hostPage, target) ?? { files: [markdownOf(hostPage)] };
  return {
    files: [...(path === component.file.path ? [] : hostPage.resources), ...written.files],
    findings: [...findings, ...text.findings, ...(written.findings ?? [])],
  };
}

/** The nearest thing to this component that the host has. */
function kindOn(target: Target, component: Component, { fields, body }: Page): PageKind {
  if (component.kind === 'agents') return target.conversion.agents === 'skills' ? 'skills' : 'agents';
  const form = commandForm(target);
  const needsSkill = needsFolder(body, target) || INLINE_SHELL.test(body);
  const fitsCommand = form && !form.unfit?.test(body) && (form.rootHint || !needsSkill);
  if (component.kind === 'commands') return fitsCommand ? 'commands' : 'skills';
  const onlyCommandsAreManual = form?.keys?.includes(MANUAL) && !formOf('skills', target).keys?.includes(MANUAL);
  return fields[MANUAL] && onlyCommandsAreManual && fitsCommand && standsAlone(component, target)
    ? 'commands'
    : 'skills';
}

/** Whether a skill can leave its folder: it has no other files, and nothing in the plugin refers to that folder. */
function standsAlone(skill: Component, target: Target): boolean {
  if (skill.twin || resourcesOf(skill, target).length) return false;
  return !skillFoldersNamedIn(target.plugin.files).has(skill.name);
}

const skillFoldersNamedIn = memoize((files: SourceFile[]) => {
  const names = new Set<string>();
  for (const { content } of files) {
    for (let at = content.indexOf('skills/'); at >= 0; at = content.indexOf('skills/', at + 1)) {
      const name = /^skills\/([^/]+)\//.exec(content.toString('utf8', at, at + MAX_PATH_BYTES))?.[1];
      if (name) names.add(name);
    }
  }
  return names;
}, new WeakMap());

/** A page's name in its new folder. One that changes kind and meets another gets its former kind as a suffix. */
function claimPath(kind: PageKind, component: Component, { paths }: Taken): string {
  let { name } = component;
  if (component.file.path === pathOf(kind, name)) return name;
  const suffix = kind === component.kind ? '2' : component.kind.slice(0, -1);
  while (paths.has(pathOf(kind, name))) name += `-${suffix}`;
  paths.add(pathOf(kind, name));
  return name;
}

function claimSkillName(wanted: string, folder: string, { skillNames }: Taken): string {
  const plain = folder.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const slug = (plain.match(/[a-z0-9]+/g)?.join('-') ?? 'skill').slice(0, 60);
  let name = SKILL_NAME.test(wanted) && !skillNames.has(wanted) ? wanted : slug;
  for (let count = 2; skillNames.has(name); count++) name = `${slug}-${count}`;
  skillNames.add(name);
  return name;
}

/** The other files in a skill's folder, by their paths in it. */
function resourcesOf({ kind, file }: Component, { plugin, host }: Target): SourceFile[] {
  const folder = kind === 'skills' && file.path.slice(0, -SKILL_FILE.length);
  if (!folder) return [];
  return filesBelow(plugin, folder)
    .filter((other) => other !== file && other.hosts.includes(host))
    .map((other) => ({ ...other, path: other.path.slice(folder.length) }));
}

const pathOf = (kind: PageKind, name: string): string =>
  kind === 'skills' ? `skills/${name}/${SKILL_FILE}` : `${kind}/${name}.md`;

function formOf(kind: PageKind, { conversion }: Target): PageForm {
  const form = conversion[kind];
  return typeof form === 'object' ? form : {};
}

function commandForm({ components, conversion: { commands = {} } }: Target): CommandForm | undefined {
  return components.commands && commands !== 'skills' ? commands : undefined;
}
