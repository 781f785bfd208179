import { hosts } from '../../../build/hosts/index.ts';
import { EVENT_NAMES, eventInfo } from '../../../build/model/events.ts';
import { claimsOf, TOOLS, whyUnverified } from './cells.ts';

const all = Object.values(hosts);

/** The tables of docs/hosts/README.md. */
export function supportMatrix() {
  const notes = [];
  const note = (text) => (notes.includes(text) ? notes.indexOf(text) + 1 : notes.push(text));
  const level = (how) => (!how ? '–' : how === true ? 'native' : `${how.level} (${note(how.why)})`);
  const line = (label, cell, howOn) => [
    label,
    ...all.map((host) => {
      const how = claimsOf(host).includes(cell) && howOn(host.spec);
      const unseen = how && whyUnverified(host.name, cell);
      if (how === true && host.unverified) return `unverified (${note(unseen)})`;
      return unseen ? `${level(how)}, unverified (${note(unseen)})` : level(how);
    }),
  ];
  const rowsOf = (event) => {
    const values = new Set(all.flatMap(({ spec }) => Object.keys(spec.events[event]?.values ?? {})));
    return [
      line(`**${event}**`, event, ({ events }) => events[event].difference ?? true),
      ...[...new Set([...(eventInfo(event).values ?? []), ...values])].map((value) =>
        line(`matcher \`${value}\``, `${event}:${value}`, ({ events }) => events[event].values?.[value] ?? true),
      ),
      ...eventInfo(event).results.map((key) =>
        line(`result \`${key}\``, `${event}.${key}`, ({ events }) => events[event].results[key]),
      ),
    ];
  };
  const isShared = (event) => all.filter(({ spec }) => spec.events[event]).length > 1;
  const sections = {
    'Events that several hosts have': table('', EVENT_NAMES.filter(isShared).flatMap(rowsOf)),
    Tools: table(
      'Tool',
      TOOLS.map((tool) => line(`\`${tool}\``, `tool:${tool}`, (spec) => replacement(spec, tool) ?? true)),
    ),
    Components: table(
      'Kind',
      ['skills', 'agents', 'commands', 'mcp'].map((kind) => [
        kind,
        ...all.map(({ spec, unverified }) =>
          unverified && spec.components[kind] === true ? 'unverified' : level(spec.components[kind]),
        ),
      ]),
    ),
    'Input keys that a host lacks': table('', [['Always', ...all.map(({ spec }) => keys(spec.lacks))], ...lacking()]),
    'Events of one host': table('', EVENT_NAMES.filter((event) => !isShared(event)).flatMap(rowsOf)),
  };
  const numbered = notes.map((text, index) => `${index + 1}. ${text}`).join('\n');
  return Object.entries({ ...sections, Notes: numbered })
    .map(([title, body]) => `## ${title}\n\n${body}\n`)
    .join('\n');
}

/** For a tool that the model uses only if the user turns it on. */
function replacement({ unseen = [] }, tool) {
  const route = unseen.find(({ tools, instead }) => instead && tools.includes(tool));
  return route && { level: 'degraded', why: `does not see ${route.what}` };
}

const keys = (names) => names?.map((name) => `\`${name}\``).join(', ') || '–';

const lacking = () =>
  EVENT_NAMES.filter((event) => all.some(({ spec }) => spec.events[event]?.lacks)).map((event) => [
    event,
    ...all.map(({ spec }) => keys(spec.events[event]?.lacks)),
  ]);

function table(title, rows) {
  const header = [title, ...all.map((host) => (host.unverified ? `${host.title} (unverified)` : host.title))];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
