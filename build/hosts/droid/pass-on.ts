// Droid runs an event's hooks side by side, and takes most of an answer only from the first hook that gives one. This
// shell code passes the launcher's reply on so that it counts wherever our hook stands. It relies on the order in
// which quirks.ts writes a reply's keys.

const ANSWER = 'hw_said=$(hw_answer)';
const PRINT = `[ -z "$hw_said" ] || printf '%s\\n' "$hw_said"`;

/** Writes the JSON string that follows `key` to stderr, as text. Shells disagree on quotes that nest, so none do. */
const toStderr = (key: string) => `hw_key='"${key}":"'
  hw_text=\${hw_said#*"$hw_key"}
  hw_text=$(printf '%s\\n' "$hw_text" | LC_ALL=C command -p sed -E 's/(([^"\\\\]|\\\\.)*)".*/\\1/; s/\\\\"/"/g')
  printf '%b\\n' "$hw_text" >&2`;

const exitWith = (code: number) => `trap - EXIT; exit ${code}`;

/** Droid's interface shows what a hook writes to stderr, and not its `systemMessage`. */
const message = (code: number) => `case $hw_said in '{"systemMessage":"'*)
  ${toStderr('systemMessage')}
  ${exitWith(code)} ;;
esac`;

/** Beside a tool call, it shows that only for a hook that failed. Exit codes 1 to 3 would reach the model too. */
const TOOL_MESSAGE = message(4);

const DENY = `# Another hook's allow would beat this answer if it came first. Nothing beats exit code 2.
case $hw_said in *'"hookSpecificOutput":{"permissionDecision":"deny"'*)
  ${toStderr('permissionDecisionReason')}
  ${exitWith(2)} ;;
esac`;

const POOLED_ANSWER = `# Droid takes context only from the first hook that gives some. So the hooks of all hookwright plugins leave theirs in
# files that are named for the call and the process, and each answers with all of it.
hw_pool=\${FACTORY_HOME_OVERRIDE:-$HOME}/.factory/temp/hookwright/context
hw_call=$hw_pool/$session_id-$hook_event_name-\${#tool_response}
{
  [ -d "$hw_pool" ] || (umask 077 && command -p mkdir -p "$hw_pool")
  true >"$hw_call.$$"
  for hw_file in "$hw_pool"/*; do kill -0 "\${hw_file##*.}" || command -p rm -f "$hw_file"; done
} 2>/dev/null
${ANSWER}
hw_key='"additionalContext":"' hw_text=
case $hw_said in
*'"continue":false'*) ;;
*"$hw_key"*) hw_text=\${hw_said#*"$hw_key"} hw_text=\${hw_text%'"}}'} ;;
esac
if printf '%s\\n' "$hw_text" 2>/dev/null >"$hw_call.$$" && [ -n "$hw_text" ]; then
  # The first pause lets the other hooks start. Those that take over 5 seconds are left out.
  hw_pauses=0 hw_busy=yes
  while [ -n "$hw_busy" ] && [ $((hw_pauses += 1)) -le 100 ] && command -p sleep 0.05; do
    hw_busy=
    for hw_file in "$hw_call".*; do [ -s "$hw_file" ] || ! kill -0 "\${hw_file##*.}" || hw_busy=yes; done
  done 2>/dev/null
  for hw_file in "$hw_call".*; do
    [ "$hw_file" != "$hw_call.$$" ] && hw_other=$(command -p cat "$hw_file") && [ -n "$hw_other" ] &&
      hw_text="$hw_text\\\\n\\\\n$hw_other"
  done 2>/dev/null
  hw_said=\${hw_said%%"$hw_key"*}$hw_key$hw_text'"}}'
fi`;

export const WITH_MESSAGE = [ANSWER, PRINT, message(0)].join('\n');
export const BEFORE_TOOL = [ANSWER, PRINT, DENY, TOOL_MESSAGE].join('\n');
export const AFTER_TOOL = [POOLED_ANSWER, PRINT, TOOL_MESSAGE].join('\n');
export const ON_PROMPT = [POOLED_ANSWER, PRINT, message(0)].join('\n');
