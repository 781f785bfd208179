# Model-written and model-labelled. Part of the data that the thresholds in relevance.ts were chosen on.
notes:
  Terraform state locks: State is in S3 with a DynamoDB lock. A cancelled pipeline leaves the lock held; check that nobody is applying, then force-unlock with the id from the error.
  iOS code signing: Certificates and provisioning profiles come from fastlane match. They expire each March. Never let Xcode manage signing automatically.
  Kafka consumer lag: Lag on the orders topic came from rebalances, when a batch took longer than max.poll.interval.ms. Lower max.poll.records before adding partitions.
  Python environments: We use uv, not pip or poetry. Add a dependency with uv add and commit uv.lock. The supported interpreter is 3.12.
  API pagination: List endpoints take an opaque cursor and a limit of at most 100. Offsets skipped rows while people were inserting, so they are banned.
  Accessibility of modals: A dialog traps focus, closes on Escape and returns focus to its trigger. Check with VoiceOver, since axe misses focus order.
  Email deliverability: Password reset mail went to spam until SPF, DKIM and DMARC were aligned. Marketing mail uses its own subdomain.
  GraphQL N+1 queries: Resolvers must load through a DataLoader created per request. The author field once made 400 queries for one page.
  On-call handover: Handover is on Monday at ten. List open incidents and silenced alerts. Page the secondary after fifteen minutes without an answer.
  Search reindexing: A change to an Elasticsearch mapping needs a new index. Reindex into it, then swap the alias. It takes about forty minutes in production.
  Translations: Strings are ICU messages, extracted on merge and sent to Crowdin. Never concatenate them; Polish has several plural forms.
  Rate limiting: A token bucket per API key, 600 a minute. Answer 429 with Retry-After. Internal services are exempt.
  S3 uploads: Browsers upload directly with presigned URLs that last five minutes. Above 100 MB use multipart. The bucket's CORS rule must expose ETag.
  Trip to Lisbon: Flight on 12 May, hotel in Alfama. Book the train to Sintra ahead. Bring good shoes.
  Go error handling: Wrap errors with %w and context, compare with errors.Is, and never panic in library packages.
  GDPR deletion requests: Erase an account within 30 days, including analytics and the support desk. Invoices are kept for ten years. Backups age out by themselves.
  Bundle size budget: The main chunk must stay under 200 kB gzipped. Lazy-load charts and the editor. Moment and full lodash imports are banned.
  TLS certificate renewal: cert-manager renews through a DNS challenge. The outage in June came from an expired Cloudflare token, which no alert covered.
prompts:
  terraform apply says the state is locked, what now: [Terraform state locks]
  the xcode build fails with an expired provisioning profile: [iOS code signing]
  orders consumer is lagging badly and keeps rebalancing: [Kafka consumer lag]
  add httpx as a dependency to the python service: [Python environments]
  create an endpoint that lists comments, with pagination: [API pagination]
  build a confirmation modal for deleting a project and make sure it is accessible: [Accessibility of modals]
  customers say the password reset email lands in spam: [Email deliverability]
  this graphql resolver fires hundreds of queries: [GraphQL N+1 queries]
  I need to change the elasticsearch mapping for product titles: [Search reindexing]
  how should I do plurals in translated strings: [Translations]
  clients get 429 responses, what is our rate limit?: [Rate limiting]
  implement large video upload from the browser straight to S3: [S3 uploads]
  a user asked us to erase their account under GDPR: [GDPR deletion requests]
  the bundle grew a lot after I added the charts library, can we shrink it: [Bundle size budget]
  why did the TLS certificate not renew: [TLS certificate renewal]
  the site shows a warning that it is not secure since this morning: [TLS certificate renewal]
  draft the on-call handover for next week: [On-call handover]
  how do we wrap errors in the Go packages: [Go error handling]
  looks good, commit it: []
  continue: []
  refactor this class into smaller functions: []
  write unit tests for the date helper: []
  what does this regex match: []
  move the state into a React context: []
  search the repo for TODO comments: []
  add a lock around the counter so that threads do not race: []
  the page is blank after login: []
  make the list scroll to the top when the filter changes: []
  bump eslint to the latest version: []
  summarise the diff on this branch: []
  delete the old files in the tmp folder: []
  add an index on the orders table: []
  implement binary search in C: []
  can you limit the title to one line: []
  set up a GitHub workflow that lints pull requests: []
  there is an error in production: []
  import the key from the environment instead: []
  undo that last change: []
