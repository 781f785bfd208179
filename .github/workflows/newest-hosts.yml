# The other tests use pinned versions of the hosts. This shows when the ones that users install have drifted from those.
name: Newest hosts

on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  contract:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Let the hosts be isolated
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run every test on every host
        run: npm run test:hosts -- tests/hosts
        env:
          HOOKWRIGHT_TEST_ALL: 1
          HOOKWRIGHT_TEST_HOSTS: newest
