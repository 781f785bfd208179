// What a host's `components.ts` states about the form in which it loads components.
import type { Diagnostic } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Plugin, SourceFile } from '../../model/plugin.ts';
import type { PageKind } from '../components.ts';
import type { ToolNames } from '../define/matchers.ts';
import type { Finding, HostFile, Spec } from '../types.ts';

export interface Conversion {
  skills?: PageForm;
  /** `skills`: the host has none of its own, and gets each as a skill. */
  agents?: PageForm | 'skills';
  commands?: CommandForm | 'skills';
  servers?: ServerForm;
  /** How it takes the parts of a plugin that `other-parts.ts` lists. One that is absent does not load there. */
  otherParts?: Record<string, (target: Target) => Finding[]>;
  /** Source files that it gets in another form, and so not as they are. */
  absorbs?: readonly string[];
  /** Files that it needs beside the pages and `.mcp.json`. */
  moreFiles?(target: Target): HostFile[];
  /** Paths in a plugin that mean something to this host alone. */
  ownPaths?: Record<string, Finding>;
  /** Completes and repairs its manifest, which by now holds the author's `manifest.<host>`. */
  manifest?(fields: JsonObject, target: Target): JsonObject;
  checkManifest?(plugin: Plugin): Diagnostic[];
}

/** One plugin on its way to one host. */
export interface Target extends Pick<Spec, 'components' | 'direct'> {
  plugin: Plugin;
  host: string;
  title: string;
  tools: ToolNames;
  /** Set if the host asks its user for options. These are the project's files that could set them too. */
  optionsBeside?: readonly string[];
  conversion: Conversion;
}

/** How a host loads one kind of page. */
export interface PageForm {
  /** The front-matter keys that keep their effect, by the host's own doing or by `write`'s. */
  keys?: readonly string[];
  /** For each placeholder of Claude's that the host can fill in, its own text. */
  placeholders?: Record<string, string>;
  /** How a model that reads such a page finds the plugin's folder. Every host tells it a skill's own folder. */
  rootHint?: string;
  maxDescription?: number;
  /** Absent: the page as Markdown. */
  write?(page: HostPage, target: Target): Written;
}

export interface CommandForm extends PageForm {
  /** It loads commands in TOML, so the source's own reach it as they are. */
  readsToml?: true;
  /** Text that the host would change or act on. A command that holds some becomes a skill. */
  unfit?: RegExp;
}

/** A page with its final name, text and front matter, before it is written in the host's format. */
export interface HostPage {
  kind: PageKind;
  name: string;
  /** As Markdown. */
  path: string;
  fields: JsonObject;
  body: string;
  /** The page as it was written, if it could ship as that. */
  source?: { fields: JsonObject; body: string; file: SourceFile };
  /** For a skill, the other files of its folder, at their new paths. */
  resources: HostFile[];
}

export interface Written {
  files: HostFile[];
  findings?: Finding[];
}

/** How a host starts or reaches MCP servers. */
export interface ServerForm {
  /** The keys of a server's settings that keep their effect, beyond its command or address. */
  keys?: readonly string[];
  /** Claude's values of `type` that it cannot connect to. */
  lacksTransports?: readonly string[];
  /** For each placeholder of Claude's that the host can fill in, its own text. */
  placeholders?: Record<string, string>;
  /** It fills in no `${VARIABLE}`. It can only pass one on under its own name, or send one as a header. */
  fillsNoVariables?: true;
  /** Whether a server that has a command needs something that this host cannot fill in, and the launcher can. */
  needsLauncher?(settings: JsonObject): boolean;
  /** Its servers are not listed in `.mcp.json`, but in its manifest or extension. */
  noFile?: true;
  /** Two plugins can each have a server of the same name. */
  hasOwnNames?: true;
  /** Takes settings in Claude's form, and gives the host's. */
  write?(settings: JsonObject, target: Target): { settings: JsonObject; findings?: Finding[] };
}
