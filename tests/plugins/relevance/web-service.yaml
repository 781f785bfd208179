# Model-written and model-labelled. Part of the data that the thresholds in relevance.ts were chosen on.
notes:
  Postgres connection pooling: PgBouncer runs in transaction mode, so prepared statements and advisory locks break. Keep the pool at 20 per pod. "Too many connections" errors mean a worker bypassed the pooler.
  Release checklist: Bump the version, update the changelog, tag the commit and publish to npm with provenance. Never release on a Friday. Announce it in the team channel.
  Flaky checkout test: The Playwright checkout spec fails on CI when the payment iframe loads slowly. Wait for the network to be idle instead of sleeping. Retries only hide it.
  Stripe webhooks: Verify the signature against the raw request body, before any JSON middleware. Events arrive twice and out of order, so handlers must be idempotent.
  Docker build cache: Copy the lockfile and install dependencies before copying the source, or every build reinstalls. BuildKit cache mounts cut the image build from nine minutes to two.
  Commit message style: Short imperative subject, no prefix, and a body that gives the reason. Squash fixups before merging a pull request.
  Time zones: Store timestamps in UTC. Invoices use the customer's zone, and daylight saving once billed people twice in October.
  Redis eviction: Sessions and the page cache share one Redis, and allkeys-lru logged users out under memory pressure. Sessions now have their own instance.
  Staging access: Connect to the VPN, then ssh through the bastion. The staging database is restored from an anonymised dump every Sunday.
  Feature flags: Flags live in Unleash. Every flag needs an owner and an expiry date. Remove it within two sprints of the full rollout.
  Database migrations: Never rename a column in one step. Add the new one, backfill in batches, switch readers, then drop. Create indexes concurrently to avoid locking the table.
  Sourdough: Feed the starter the night before. 75 percent hydration, four folds, cold proof overnight, bake at 250 with the lid on.
  OAuth refresh tokens: Refresh tokens rotate, and two tabs that refresh at once revoke the whole family, which logs the user out. We serialise refresh with a browser lock.
  Logging conventions: Structured JSON through pino, with a request id on every line. Never log email addresses or tokens. Errors go to Sentry.
  Kubernetes OOM kills: The export worker was OOMKilled because Node's heap limit was above the container's memory limit. Set max-old-space-size to 75 percent of it.
  CSV import: Customers upload files from Excel with semicolons and a BOM. The importer streams rows and reports the line number of each bad row.
prompts:
  we're getting too many connections errors from postgres again: [Postgres connection pooling]
  why do prepared statements fail behind pgbouncer?: [Postgres connection pooling]
  cut a release and publish it to npm: [Release checklist]
  the checkout spec is flaky on CI, can you take a look and make it reliable: [Flaky checkout test]
  add a handler for the stripe invoice.paid webhook: [Stripe webhooks]
  our docker builds are really slow, speed them up: [Docker build cache]
  write a migration that renames the column user_name to login: [Database migrations]
  users report being logged out at random when they have several tabs open: [OAuth refresh tokens, Redis eviction]
  how do I get to the staging database: [Staging access]
  put the new onboarding wizard behind a feature flag and wire it into the settings page: [Feature flags]
  the export worker pod keeps getting OOMKilled: [Kubernetes OOM kills]
  a customer says the csv importer rejects their excel file: [CSV import]
  redis: [Redis eviction]
  invoices show the wrong date around daylight saving: [Time zones]
  yes, go ahead: []
  run the tests: []
  thanks, that works: []
  rename this variable to something clearer: []
  center the button in the header and make it blue: []
  explain how the parser handles nested brackets: []
  write a python script that resizes images in a folder: []
  why does this line throw an error: []
  update the readme with the new install steps: []
  sort the table by date in the users page: []
  what is the memory layout of a struct in rust: []
  add a request timeout to the http client: []
  convert this JSON to YAML: []
  build it: []
  remove the unused imports and switch to named exports: []
  try again: []
