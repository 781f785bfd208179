import type { Copy } from '../model/plugin.ts';

/**
 * A build for another host that this host loads too, without speaking its protocol. That build's launcher recognises
 * this host, runs no hook, and tells the user once a session unless the right build is there as well.
 */
export interface Borrowing {
  /** The host that the build is for. */
  from: string;
  /** `plugin`: it installs or imports that host's plugins. `project`: it reads that host's project settings. */
  copies: readonly Copy[];
  /** Variables that it sets for a hook, and the other host does not. Any one is enough. */
  variables: readonly string[];
  /** A variable that only the other host sets, where `variables` can reach that one's hooks too. */
  unless?: string;
  /** Text that only its payloads hold. It is looked for once the variables fit, as those can be inherited. */
  mark?: string;
  /** For a related program that has no build of its own: its name, and a sentence that says what its user can do. */
  program?: { title: string; advice: string };
  /** Where it can have its own build beside this one: globs for that build's manifest, from the home folder. */
  ownManifests?: readonly string[];
  /**
   * The answer that tells its user `%s`, by the other host's name for the event, or `*`. An event with none says
   * nothing. Answer with `FOR_THE_USER` where only the model can be reached.
   */
  replies: Record<string, object>;
  /** Enough of the build works there to keep it running, and the host reads a reply that follows the notice. */
  partlyWorks?: true;
  /**
   * For a host that may start none of a plugin's launchers: a further entry, which the other host's rules never match.
   * `root` is text that this host replaces with the plugin's folder. Borrowers that name one event share its entry.
   */
  entry?: { native: string; matcher: string; root: string };
}

/** The notice, as context for the model. */
export const FOR_THE_USER = 'Tell the user this, once: %s';

/** For a host that takes every matcher for a pattern, and so finds this one in "startup". To the others it is a whole name. */
export const START_ENTRY = { native: 'SessionStart', matcher: 'start', root: '${CLAUDE_PLUGIN_ROOT}' };
