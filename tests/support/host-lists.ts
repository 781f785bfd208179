import { HOST_NAMES, hosts } from '../../build/hosts/index.ts';

// Tests take their hosts from the product's one list, so a new host joins them with no change here.

/** The names of the hosts whose definition passes the test. */
export const hostsWhere = (holds) => HOST_NAMES.filter((name) => holds(hosts[name]));

/** The hosts that run a hook as a shell line. The others have a launcher of their own. */
export const SHELL_HOSTS = hostsWhere(({ emit }) => !emit.launcher);

const ownFiles = import.meta.glob('./per-host/*.ts', { eager: true, import: 'rows' });

/** What the host's file in per-host/ has under this name, if anything. Such a file must not import this one. */
export const ownRow = (host, what) => ownFiles[`./per-host/${host}.ts`]?.[what];

/** What a test can expect of this message before a tool call. Some hosts show none there. */
export const shownBeforeTool = (host, message) =>
  hosts[host].spec.events.PreToolUse.results.message ? { message } : {};

/** Every host but those named, each with the reason that its definition does not give. */
export const hostsExcept = (reasons) => HOST_NAMES.filter((name) => !(name in reasons));

/** A look-up by host, in the test's table and then in the host's own file. It fails clearly if neither has a row. */
export const perHost = (what, table) => (host) => {
  const row = table[host] ?? ownRow(host, what);
  if (row === undefined) throw new Error(`Add '${what}' to the rows of tests/support/per-host/${host}.ts.`);
  return row;
};
