/** Folders and files that tools leave behind. They are never shipped, and never count as stray output. */
export const CACHE =
  /(^|\/)(__pycache__|\.(mypy|pytest|ruff)_cache|\.cache|\.turbo|\.venv|\.DS_Store|Thumbs\.db)(\/|$)|\.(pyc|swp|tsbuildinfo)$|~$/;

const SECRET =
  /(^|\/)(\.env[^/]*|\.npmrc|\.netrc|\.git-credentials|\.pypirc|id_(rsa|dsa|ecdsa|ed25519)|settings\.local\.json|\.ssh|\.aws)(\/|$)|\.(pem|key|p12|pfx|keystore|jks)$/;
// Git's own files would change what git does with the output.
const GIT = /(^|\/)\.(git|gitignore|gitattributes|gitmodules)(\/|$)/;
const TEST =
  /(^|\/)(__tests__|__snapshots__|tests?)\/|\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$|_test\.py$|(^|[/.])cases\.ya?ml$|(^|\/)cases\/.*\.ya?ml$|\.golden\.json$/;

const PACKAGES = /(^|\/)node_modules(\/|$)/;

/** Whether this path is of a kind that belongs to one machine, and `named` is not: a folder does not name its secrets. */
export const isUnnamed = (file: string, named: string): boolean =>
  [SECRET, GIT, CACHE, PACKAGES].some((kind) => kind.test(file) && !kind.test(named));

export const isPrivate = (file: string): boolean => SECRET.test(file) || GIT.test(file);

/** Whether a path in a plugin stays behind unless `include` names it. A folder's path ends in a slash. */
export const isLeftOut = (file: string): boolean =>
  CACHE.test(file) || isPrivate(file) || (TEST.test(file) && !file.startsWith('skills/'));
