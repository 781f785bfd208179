// The agreement between the dispatcher and whatever starts it: the shell launcher, or runtime/supervisor.ts.

/** The descriptors that the dispatcher is given. Its stdout goes nowhere, so what a hook prints cannot spoil a reply. */
export const CHANNEL = {
  /** The text for the host. */
  reply: 3,
  /** What has happened so far, from which a new process can go on. It ends with a line `done` once the reply is out. */
  journal: 4,
  /** Lines `limit SECONDS PID`, after which the process is to be killed, and `release`, to leave it be. */
  control: 5,
} as const;

/** Variables that can keep Node from starting. They are hidden from the dispatcher, which puts them back for hooks. */
export const NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_CHANNEL_FD', 'NODE_UNIQUE_ID', 'NODE_ICU_DATA', 'OPENSSL_CONF'];
/** This one only slows Node's start, so it is hidden only from an entry that is `offline`. */
export const CERTIFICATES_VARIABLE = 'NODE_EXTRA_CA_CERTS';
export const HIDDEN_PREFIX = 'HOOKWRIGHT_USER_';

/** How the words of NODE_OPTIONS that still apply begin: those for certificates, the network and memory. */
export const KEPT_NODE_OPTIONS = ['--use-', '--tls-', '--openssl-legacy', '--dns-', '--no-network-', '--max-'];

/** A stuck hook is killed up to this long after its timeout, and a new process then has to start. */
export const RECOVERY_MS = 2000;

/** Added to a trace file's name. Windows has no quick way to list processes, so there `test` reads their ids from it. */
export const BACKGROUND_IDS = '.background';
