import { CERTIFICATES_VARIABLE, HIDDEN_PREFIX, KEPT_NODE_OPTIONS, NODE_VARIABLES } from '../model/launch.ts';

const ALL_VARIABLES = [...NODE_VARIABLES, CERTIFICATES_VARIABLE];

/** Puts back the variables that the launcher hid from Node, so that hooks and their children get them. */
export function restoreNodeVariables(): void {
  for (const name of ALL_VARIABLES) {
    const value = process.env[HIDDEN_PREFIX + name];
    if (value === undefined) continue;
    process.env[name] = value;
    delete process.env[HIDDEN_PREFIX + name];
  }
}

/** This process's variables, as they are for starting one of our own Node programs. */
export function hideNodeVariables({
  keepOptions = false,
  offline = false,
  from = process.env,
} = {}): NodeJS.ProcessEnv {
  const env = { ...from };
  for (const name of offline ? ALL_VARIABLES : NODE_VARIABLES) {
    if (env[name] !== undefined) env[HIDDEN_PREFIX + name] = env[name];
    delete env[name];
  }
  const words = keepOptions ? (from.NODE_OPTIONS?.split(/\s+/) ?? []) : [];
  const kept = words.filter((word) => KEPT_NODE_OPTIONS.some((start) => word.startsWith(start)));
  return kept.length ? { ...env, NODE_OPTIONS: kept.join(' ') } : env;
}
