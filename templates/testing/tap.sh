#!/bin/sh
# Under `hookwright verify`, the host hands each shell line to this script. A hook's line runs unchanged, and its
# input, output and exit code are kept beside the trace.
[ -n "$CLAUDE_PROJECT_DIR" ] || exec /bin/bash -c "$1"
# An MCP server is started this way too. A hook is known by its payload, which is one line.
IFS= read -r first
case $first in
*'"hook_event_name"'*) ;;
*) { printf '%s\n' "$first"; command -p cat; } | /bin/sh -c "$1"; exit ;;
esac
kept=$(command -p mktemp "$HOOKWRIGHT_TRACE.XXXXXX")
printf '%s' "$1" >"$kept"
printf '%s\n' "$first" >"$kept.in"
/bin/sh -c "$1" <"$kept.in" >"$kept.out" 2>"$kept.err"
code=$?
printf '{"tapped":"%s","exitCode":%s}\n' "${kept##*.}" "$code" >>"$HOOKWRIGHT_TRACE"
command -p cat "$kept.out"
command -p cat "$kept.err" >&2
exit "$code"
