import { shared } from './shared-state.ts';

// Result `env`, for a host whose shell commands inherit the host's own variables. The variables are set only while a
// command runs, so that one such as AWS_PROFILE or HTTPS_PROXY does not change how the host reaches its model.

type Variables = Record<string, string | undefined>;

const state = shared('shellVariables', () => ({
  /** What the session's hooks have asked for. */
  wanted: {} as Variables,
  /** The host's own values of those that are set now. */
  replaced: {} as Variables,
  runningCalls: new Set<string>(),
}));

export function addShellVariables(variables: object): void {
  Object.assign(state.wanted, variables);
}

export function beginShellCall(id: string): void {
  state.runningCalls.add(id);
  for (const name in state.wanted) if (!(name in state.replaced)) state.replaced[name] = process.env[name];
  assign(process.env, state.wanted);
}

export function endShellCall(id: string): void {
  state.runningCalls.delete(id);
  if (!state.runningCalls.size) restore();
}

/** For the end of a session. */
export function dropShellVariables(): void {
  state.wanted = {};
  state.runningCalls.clear();
  restore();
}

/** The host's own variables, even while a command runs. Copying them is slow, so that is done only if need be. */
export const hostVariables = (): Variables =>
  Object.keys(state.replaced).length ? assign({ ...process.env }, state.replaced) : process.env;

/** The variables that a command would get. */
export const shellVariables = (): Variables => ({ ...process.env, ...state.wanted });

function restore(): void {
  assign(process.env, state.replaced);
  state.replaced = {};
}

/** `Object.assign` would turn undefined into the text "undefined" in `process.env`. */
function assign(target: Variables, values: Variables): Variables {
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) delete target[name];
    else target[name] = value;
  }
  return target;
}
