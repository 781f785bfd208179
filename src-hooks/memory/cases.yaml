# yaml-language-server: $schema=../../schema/cases.schema.json
defaults:
  config: { vault: ~/vault }
  files:
    ~/vault/Connection pooler.md: PgBouncer runs in transaction mode, so prepared statements fail.
    ~/vault/Release train.md: Releases leave on Thursdays, after the smoke tests.
    ~/vault/Style.md: |
      ---
      pinned: true
      ---
      Write short commit subjects.

cases:
  gives the pinned notes at the start, and a relevant note only when there is one:
    steps:
      - start: startup
        expect:
          fired: [briefing, sync-report]
          context: { contains: ["{{home}}/vault", short commit subjects], lacks: PgBouncer, maxLength: 6000 }
          message: false
      - prompt: Why do prepared statements fail behind PgBouncer?
        expect: { context: { contains: transaction mode, lacks: Thursdays, maxLength: 4000 } }
      - prompt: Rename this variable.
        expect: { fired: recall, context: false }
    after:
      "*": false

  journals the touched files without the prompt, and tells the next session:
    steps:
      - prompt: My password is swordfish.
      - tool: Write
        input: { file_path: cart.ts, content: "export {};\n" }
        expect: { fired: touch, context: false }
      - end: true
        expect: { fired: [journal, reflect, sync] }
      - start: startup
        expect: { context: [Latest sessions in this project, cart.ts] }
    after:
      ~/vault/agent-journal/*/*.md: { contains: [cart.ts, 'branch: "main"'], lacks: swordfish }
      ~/vault/.git: false

  counts no use of a note that was only recalled:
    steps:
      - prompt: Why do prepared statements fail behind PgBouncer?
        expect: { context: "[[Connection pooler]]" }
      - end: true
        expect: { fired: reflect }
    after:
      ~/vault/.memory/used/**: false

  counts the use of a note that the model cited:
    steps:
      - prompt: Why do prepared statements fail behind PgBouncer?
      - stop: It is the transaction mode, as [[Connection pooler]] says.
    after:
      ~/vault/.memory/used/**: Connection pooler.md

  pushes the vault to the configured remote:
    config: { syncRemote: ~/remote.git }
    setup: git init -q --bare ~/remote.git
    steps:
      - end: true
        expect: { fired: sync }
    after:
      ~/remote.git/refs/heads/main: true
      ~/vault/.memory/local/sync-problem.txt: false

  reports a dead remote at the next start, and loses nothing:
    config: { syncRemote: ~/gone.git }
    steps:
      - end: true
      - start: startup
        expect: { context: did not sync, message: did not sync }
    after:
      ~/vault/Connection pooler.md: transaction mode
