#!/bin/sh
# A remote session starts from a bare clone. This is a shell script so that local sessions start no Node for it.
[ "${CLAUDE_CODE_REMOTE:-}" = true ] || exit 0

cd "${CLAUDE_PROJECT_DIR:-.}" || exit 0
root=$(git rev-parse --show-toplevel 2>/dev/null) && cd "$root"

# npm writes this file last, so it marks a finished install.
installed=node_modules/.package-lock.json
[ -f "$installed" ] && [ -z "$(find package-lock.json -newer "$installed")" ] && exit 0

# Whatever reaches stdout goes to the model.
npm ci --no-audit --no-fund </dev/null >&2 || echo 'Dependencies are not installed: `npm ci` failed. Run it to see why.'
