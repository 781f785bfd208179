#!/bin/sh
# The pre-push hook runs this in hookwright's own repository. Here the generator is part of each commit, so a commit
# must be checked by its own generator, and not by whatever was last bundled into bin/.
set -eu
generator='build templates scripts LICENSE package.json package-lock.json'

is_bundled() { [ -f bin/lib/.stamp ] && [ -z "$(find $generator -newer bin/lib/.stamp)" ]; }

has_other_generator() {
  case $1 in *[!0]*) ;; *) return 1 ;; esac
  [ -n "$(git diff-index -p "$1" -- $generator)" ] && git cat-file -e "$1:build/cli/commands/pre-push.ts" 2>/dev/null
}

bin_is_right() {
  is_bundled || return 1
  for id in $ids; do
    if has_other_generator "$id"; then return 1; fi
  done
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

refs= ids=
while read -r name id rest; do
  refs="$refs$name $id $rest
" ids="$ids $id"
done

# bin/ is nearly always right, so it checks the push while that is being made sure of. Only then does a pass count.
# A refusal is run again below, where it has the terminal and its own exit code.
bin_is_right &
passed=yes
said=$(printf '%s' "$refs" | node --v8-pool-size=1 bin/hookwright.cjs pre-push 2>&1) || passed=
if wait $! && [ -n "$passed" ]; then
  printf '%s\n' "$said"
  exit 0
fi

current=
while read -r name id rest; do
  [ -n "$id" ] || continue
  if has_other_generator "$id"; then
    printf '%s\n' "$name $id $rest" | check_with_commit "$id"
  else
    current="$current$name $id $rest
"
  fi
done <<REFS
$refs
REFS
[ -n "$current" ] || exit 0
is_bundled || node scripts/bootstrap.mjs </dev/null
printf '%s' "$current" | node bin/hookwright.cjs pre-push
