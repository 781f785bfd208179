import { JS_OR_TS } from '../../util/paths.ts';

/** Folders and files that tools leave behind. They are never shipped, and never count as stray output. */
export const CACHE =
  /(^|\/)(__pycache__|\.(mypy|pytest|ruff)_cache|\.cache|\.turbo|\.venv|\.DS_Store|Thumbs\.db)(\/|$)|\.(pyc|swp|tsbuildinfo)$|~$/;

const SECRET_NAMES = [
  /\.env[^/]*|\.dev\.vars[^/]*|\.secrets|settings\.local\.json|\.credentials\.json/,
  /\.npmrc|\.pypirc|[._]netrc|\.git-credentials|\.pgpass|pgpass\.conf|\.my\.cnf|\.htpasswd|\.s3cfg|\.vault-token/,
  /\.ssh|\.aws|\.gnupg|\.kube|\.docker\/config\.json/,
  /id[_-](rsa|dsa|ecdsa|ed25519)[^/]*(?<!\.pub)/,
];
const SECRET_ENDINGS = /\.(env|pem|key|p8|p12|pfx|ppk|keystore|jks|kdbx|tfstate)|[_-](rsa|ecdsa|ed25519)/;
const COPY_ENDING = /(\.(bak|backup|old|orig|save|local))?/;
const SECRET = new RegExp(
  `(^|/)(${SECRET_NAMES.map(({ source }) => source).join('|')})${COPY_ENDING.source}(/|$)|(${SECRET_ENDINGS.source})${COPY_ENDING.source}$`,
  'i',
);
// A harmless file can have such a name, like a guard's list of patterns, so one that git tracks counts as public.
const LIKELY_SECRET = /(^|\/)((secrets?|credentials|client_secret[^/]*)\.(json|ya?ml|toml|ini|txt)|credentials)$/i;
// Git's own files would change what git does with the output.
const GIT = /(^|\/)\.(git|gitignore|gitattributes|gitmodules)(\/|$)/;
const TEST =
  /(^|\/)(__tests__|__snapshots__|tests?)\/|\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$|_test\.py$|(^|[/.])cases\.ya?ml$|(^|\/)cases\/.*\.ya?ml$|\.golden\.json$/;

const PACKAGES = /(^|\/)node_modules(\/|$)/;

/** Whether the file is private in a way that the glob `named` does not ask for, as `conf/.env` is for `conf/**`. */
export const isPrivateBeyond = (file: string, named: string): boolean =>
  [SECRET, GIT, CACHE, PACKAGES].some((kind) => kind.test(file) && !kind.test(named));

export const isPackage = (file: string): boolean => PACKAGES.test(file);

/** Whether the name suggests a secret. Such a file stays behind unless git tracks it or `include` names it. */
export const isLikelySecret = (file: string): boolean => LIKELY_SECRET.test(file);

/** Whether a file that a handler imports is named like a secret. Code, such as `.env.schema.ts`, is not. */
export const isSecretData = (file: string): boolean =>
  (SECRET.test(file) || isLikelySecret(file)) && !JS_OR_TS.test(file);

export const isPrivate = (file: string): boolean => SECRET.test(file) || GIT.test(file);

/** Whether a path in a plugin stays behind unless `include` names it. A folder's path ends in a slash. */
export const isLeftOut = (file: string): boolean =>
  CACHE.test(file) || isPrivate(file) || (TEST.test(file) && !file.startsWith('skills/'));
