import type { Borrowing } from '../../adapter/borrowing.ts';
import type { Host, ManifestEntry } from '../../adapter/types.ts';
import { hosts } from '../../hosts/index.ts';
import { type Copy, type Plugin, RUNTIME_DIR } from '../../model/plugin.ts';

/** How one build treats a host that loads it although it is not for that host. */
export interface Borrower extends Borrowing {
  title: string;
  /** What the user is told. Absent where the host's own project hooks do the work. */
  notice?: string;
  /** The user can get the hooks to run, so a required hook denies until then. */
  hasWayOut: boolean;
}

/** The key of a borrower's own entry, which runs no hook. */
const ENTRY_KEY = 'other-host';

/** The hosts that would load this copy of the plugin, in the order in which its launcher looks for them. */
export function borrowersOf({ meta, hosts: builtFor }: Plugin, lender: Host, copy: Copy): Borrower[] {
  return Object.values(hosts).flatMap((host) =>
    (host.borrows ?? [])
      .filter(({ from, copies }) => from === lender.name && copies.includes(copy))
      .map((borrowing) => {
        const { program, partlyWorks, ownManifests } = borrowing;
        const title = program?.title ?? host.title;
        const hasOwnBuild = !program && builtFor.includes(host.name);
        const advice = hasOwnBuild
          ? `Install its build for ${title}.`
          : (program?.advice ?? `Its author can add ${host.name} to the hosts that it is built for.`);
        const effect = partlyWorks ? 'only some of its hooks work' : 'its hooks do not run';
        const notice = `This copy of the ${meta.name} plugin is built for ${lender.title}, so ${effect} in ${title}. ${advice}`;
        return {
          ...borrowing,
          title,
          notice: hasOwnBuild && copy === 'project' ? undefined : notice,
          hasWayOut: hasOwnBuild || Boolean(program),
          ownManifests: hasOwnBuild && copy === 'plugin' ? ownManifests : undefined,
        };
      }),
  );
}

/** The reply by which a borrower is told `%s` on one of the lender's events, if it can be. */
export function replyFormat({ replies }: Borrower, native: string): string | undefined {
  const reply = replies[native] ?? replies['*'];
  return reply && JSON.stringify(reply);
}

/** The entries that only borrowers match. Each hands over to the launcher, which tells the borrowers apart. */
export function borrowersEntries(borrowers: Borrower[], plugin: string): ManifestEntry[] {
  const byEvent = new Map(borrowers.flatMap(({ entry }) => (entry ? [[entry.native, entry]] : [])));
  return [...byEvent.values()].map(({ native, matcher, root }) => ({
    key: entryKeyOn(native),
    native,
    matcher,
    title: `${plugin}: a notice for other hosts`,
    // The host pastes the path unquoted, so only a here-document keeps it from being read as code.
    command: `set ${plugin}/ ${entryKeyOn(native)}; read -r hw_dir <<'END'; . "$hw_dir/${RUNTIME_DIR}/run.sh"\n${root}\nEND`,
    fields: {},
  }));
}

export const entryKeyOn = (native: string): string => `${native}-${ENTRY_KEY}`;
