// A script can crash and still exit with 0, behind `|| true` or for lack of `set -e`. The host then sees nothing wrong.

/** What shells, Python and Node print when a program is missing or has crashed. */
const SIGNS = [
  /^.*: (command )?not found$/m,
  /^(\S*\/)?(ba|da|z)?sh: .*(No such file|cannot open).*/m,
  /^.*(: Bad substitution|: bad substitution|: can't open file ).*/m,
  /(?<=^Traceback \(most recent call last\):\n(?: .*\n)+)\S.*/m,
  /^\w*Error\b.*(?=\n[\s\S]*^Node\.js v\d)/m,
];
const MAX_SEARCHED = 10_000;

/** The line of a script's stderr that tells of a crash. */
export function crashIn(stderr = ''): string | undefined {
  const end = stderr.slice(-MAX_SEARCHED).replaceAll('\r', '');
  return SIGNS.map((sign) => sign.exec(end)?.[0]).find(Boolean);
}
