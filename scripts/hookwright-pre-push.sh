#!/bin/sh
# The pre-push hook runs this in hookwright's own repository. Here the generator is part of each commit, so a commit
# must be checked by its own generator, and not by whatever was last bundled into bin/.
set -eu
generator='build templates scripts LICENSE package.json package-lock.json'

check_with_checkout() {
  if [ ! -f bin/lib/.stamp ] || [ -n "$(find $generator -newer bin/lib/.stamp)" ]; then
    node scripts/bootstrap.mjs </dev/null
  fi
  node bin/hookwright.cjs pre-push
}

check_with_commit() (
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  export GIT_INDEX_FILE="$copy/index"
  git read-tree "$1"
  git -c core.autocrlf=false checkout-index --all --prefix="$copy/tree/"
  unset GIT_INDEX_FILE
  # With the same lock, the packages here will do. Otherwise the commit installs its own.
  if cmp -s package-lock.json "$copy/tree/package-lock.json" && node scripts/bootstrap.mjs </dev/null; then
    ln -s "$PWD/node_modules" "$copy/tree/node_modules"
  fi
  node "$copy/tree/scripts/bootstrap.mjs" </dev/null
  node "$copy/tree/bin/hookwright.cjs" pre-push
)

current=
while read -r name id rest; do
  case $id in *[!0]*) ;; *) continue ;; esac
  if [ -n "$(git diff-index -p "$id" -- $generator)" ] && git cat-file -e "$id:build/cli/commands/pre-push.ts" 2>/dev/null; then
    printf '%s\n' "$name $id $rest" | check_with_commit "$id"
  else
    current="$current$name $id $rest
"
  fi
done
[ -z "$current" ] || printf '%s' "$current" | check_with_checkout
