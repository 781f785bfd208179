// The folders, files and manifest fields that mean something to Claude, beside hooks, pages, MCP servers and options.
import { asObject } from '../../model/json.ts';
import type { Plugin } from '../../model/plugin.ts';
import { filesBelow, referenceFields } from '../components.ts';
import { degraded, unsupported } from '../differences.ts';
import type { Assessment, Finding } from '../types.ts';
import type { Target } from './conversion.ts';

interface OtherPart {
  /** Where Claude looks for it. A folder's path ends in a slash. */
  path?: string;
  /** The manifest's fields that declare it, at the top or under `experimental`. */
  fields?: string[];
  /** How it fares on a host that lacks it. */
  without: Finding;
}

const PARTS: Record<string, OtherPart> = {
  'bin/': {
    path: 'bin/',
    without: degraded("its programs are not on the shell's PATH; a page that names one tells the model where it is"),
  },
  'output styles': {
    path: 'output-styles/',
    fields: ['outputStyles'],
    without: unsupported('only Claude Code has output styles; a SessionStart hook can give the same text as context'),
  },
  'LSP servers': {
    path: '.lsp.json',
    fields: ['lspServers'],
    without: unsupported('no language server is started from a plugin'),
  },
  monitors: {
    path: 'monitors/monitors.json',
    fields: ['monitors'],
    without: unsupported('only Claude Code starts monitors'),
  },
  themes: { path: 'themes/', fields: ['themes'], without: unsupported('only Claude Code reads these themes') },
  workflows: { path: 'workflows/', fields: ['workflows'], without: unsupported('only Claude Code runs workflows') },
  settings: {
    path: 'settings.json',
    fields: ['settings'],
    without: unsupported("only Claude Code applies a plugin's settings, such as its main agent"),
  },
  'manifest hooks': {
    fields: ['hooks'],
    without: unsupported('only Claude Code runs `manifest.claude.hooks`; move them to the registry'),
  },
  channels: { fields: ['channels'], without: unsupported('only Claude Code takes messages from a server') },
  dependencies: {
    fields: ['dependencies'],
    without: unsupported('the plugins that it depends on are not installed with it'),
  },
  binaries: { fields: ['binaries'], without: unsupported('only Claude Code fetches them') },
  defaultEnabled: { fields: ['defaultEnabled'], without: unsupported('the plugin is on once it is installed') },
  'syntax highlighting': { fields: ['syntaxHighlighting'], without: unsupported('only Claude Code loads it') },
};

/** The files and folders of these parts, which Claude loads although no manifest names them. */
export const OTHER_PART_PATHS = Object.values(PARTS).flatMap(({ path }) => path?.replace(/\/$/, '') ?? []);

/** Fields that are assessed elsewhere, or that only describe the plugin. */
const OTHER_FIELDS =
  `skills agents commands mcpServers userConfig experimental $schema name displayName version description
  author homepage repository license keywords category tags metadata icon documentationUrl supportUrl privacyPolicyUrl
  termsOfServiceUrl engines network types evals`.split(/\s+/);

export function assessOtherParts(target: Target): Assessment[] {
  const { plugin, host, direct, conversion } = target;
  const written = referenceFields(plugin);
  const fields = [...Object.keys(written), ...Object.keys(asObject(written.experimental))];
  const parts = Object.entries(PARTS)
    .filter(([, part]) => part.fields?.some((field) => fields.includes(field)) || ships(plugin, host, part.path))
    .map(([name, { without }]) => ({
      name,
      findings: direct ? [] : (conversion.otherParts?.[name]?.(target) ?? [without]),
    }));
  const known = [...OTHER_FIELDS, ...Object.values(PARTS).flatMap((part) => part.fields ?? [])];
  const unknownField = direct
    ? degraded('not a field that hookwright knows; it is passed on as written')
    : unsupported("not a field that hookwright knows, and only Claude Code's manifest has it");
  const unknown = fields
    .filter((field) => !known.includes(field))
    .map((field) => ({ name: `manifest field ${field}`, findings: [unknownField] }));
  return [...parts, ...unknown].map((each) => ({ kind: 'other', ...each }));
}

/** Whether the host's plugin has this file, or for a path that ends in a slash, any file in that folder. */
export function ships(plugin: Plugin, host: string, path?: string): boolean {
  const files = path?.endsWith('/') ? filesBelow(plugin, path) : plugin.files.filter((file) => file.path === path);
  return files.some((file) => file.hosts.includes(host));
}
