// Every shared test on every real host takes about 25 minutes on two cores, so by default each host runs a sample.
// HOOKWRIGHT_TEST_ALL=1 runs them all. Each pattern is tried on "suite title > test name".

export const RUNS_EVERY_TEST = process.env.HOOKWRIGHT_TEST_ALL === '1';

/** Between them, the first two observe every cell that a host claims. */
const ESSENTIAL = [/^the contract/, /^output, variables/, /^verify > catches a wrong output shape/];

/** The hosts that are slowest to start run only these. Each also has a file of its own, and verifies the scaffold. */
const ONLY = {
  opencode: [...ESSENTIAL, /with no Node on the PATH/],
  droid: [...ESSENTIAL, /^odd patches/],
  qwen: ESSENTIAL,
};

/** This takes minutes on any host, and `npm test` replays the same cases. */
const OWN_CASES = /^this repository's cases/;
/** What other tests show again, or show on Claude where the logic is the same for all hosts. */
const REPEATS = [
  OWN_CASES,
  // The driver alone can play each kind of step. The contract suite plays them with a built plugin.
  /^(a session|a session with no plugin|reading|subagents|MCP|permissions|auto-compaction) > /,
  /^verify > (catches a (wrong path|dead matcher|wrong shape)|contains)/,
  /^(rules > verify|the example|a built plugin > none of that)/,
];
/** Each is another way through the install commands that one of the remaining tests runs. */
const MORE_INSTALLS = [
  /^doctor > (follows|finds a copy from git|sees a plugin disabled)/,
  /^(a release archive|the repository as a marketplace|enable > with)/,
];

/** The other hosts run all but these. */
const ALL_BUT = {
  copilot: [...REPEATS, ...MORE_INSTALLS],
  codex: REPEATS,
  gemini: [...REPEATS, ...MORE_INSTALLS, /^guards > computed start context/],
  pi: REPEATS,
};

export function isInSample(host, testName) {
  if (RUNS_EVERY_TEST) return true;
  const matches = (patterns) => patterns.some((pattern) => pattern.test(testName));
  return host in ONLY ? matches(ONLY[host]) : !matches(ALL_BUT[host] ?? [OWN_CASES]);
}
