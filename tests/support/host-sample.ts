// Every shared test on every real host takes about half an hour on two cores, so by default the hosts that are slow to
// start run a sample. HOOKWRIGHT_TEST_ALL=1 runs them all. Each pattern is tried on "suite title > test name".

const CONTRACT = /^the contract/;
const PLANTED_FAULT = /^verify > catches a wrong output shape/;

/** The hosts that run only these. Each also has a file of its own, and verifies the scaffold. */
const ONLY = {
  opencode: [CONTRACT, PLANTED_FAULT, /^output, variables/, /with no Node on the PATH/],
  droid: [CONTRACT, PLANTED_FAULT, /^odd patches/],
  qwen: [CONTRACT, PLANTED_FAULT],
};

/** What the contract suite shows again through a built plugin: that the driver can play each kind of step. */
const DRIVER_ALONE = /^(a session|a session with no plugin|reading|subagents|MCP|permissions|auto-compaction) > /;
/** The hosts that are quick to start show `verify`'s own logic, which is the same for all. */
const MORE_OF_VERIFY =
  /^(verify > (catches a (wrong path|dead matcher|wrong shape)|contains)|rules > verify|the example)/;
/** Each is another way through install commands that one of the remaining tests runs. */
const MORE_INSTALLS = /^(doctor > (follows|finds a copy from git)|a release archive|enable > with --source)/;

/** The hosts that run all but these. */
const ALL_BUT = {
  copilot: [DRIVER_ALONE, MORE_OF_VERIFY, MORE_INSTALLS, /^the repository as a marketplace/],
  gemini: [DRIVER_ALONE, MORE_OF_VERIFY, MORE_INSTALLS, /^doctor > sees/, /^guards > computed start context/],
};

/** This takes minutes on any host, and `npm test` replays the same cases. */
const OWN_CASES = /^this repository's cases/;

export function isInSample(host, testName) {
  if (process.env.HOOKWRIGHT_TEST_ALL === '1') return true;
  const matches = (patterns) => patterns.some((pattern) => pattern.test(testName));
  return host in ONLY ? matches(ONLY[host]) : !matches([OWN_CASES, ...(ALL_BUT[host] ?? [])]);
}
