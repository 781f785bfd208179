# yaml-language-server: $schema=../../schema/cases.schema.json
cases:
  gives only the policy in a healthy project, and writes nothing there:
    steps:
      - start: startup
        expect:
          fired: [policy, diagnosis, freshness, drift, notes]
          context: { matches: '^Working policy[^]*logs and commits\.\s*$', maxLength: 700 }
          message: false
    after:
      "*": false

  gives the policy and the newest note, and again after a clear:
    files:
      .notes/old.md: The old plan.
      .notes/new.md: The queue is being moved to Postgres.
    setup: touch -t 202001010000 .notes/old.md
    steps:
      - start: startup
        expect: &briefed
          context: { contains: [Working policy, moved to Postgres], lacks: The old plan }
      - start: clear
        expect: *briefed

  bounds the configured notes, and follows no link out of the project:
    files:
      ~/private.md: The launch code.
    config: { notes: [STATUS.md, linked.md], notesChars: 300 }
    setup: |
      ln -s ~/private.md linked.md
      for n in $(seq 200); do echo "Status line $n"; done > STATUS.md
    steps:
      - start: startup
        expect:
          context: { contains: Status line 1, lacks: launch code, maxLength: 1000 }

  tells the user and the model of a program that is too old:
    programs:
      widget: echo widget 1.4.0
    config:
      programs: { widget: { minimum: "2.0", fix: Run widget upgrade. } }
    steps:
      - start: startup
        expect:
          context: &diagnosis "widget is 1.4.0, but 2.0 or later is needed. Fix: Run widget upgrade."
          message: *diagnosis

  says how far the checkout is behind, at the start and on a resume:
    skip: { cursor: Cursor is not known to start a session on a resume. }
    config: { fetchSeconds: 15 }
    setup: |
      git init -q ~/upstream
      git -C ~/upstream commit -q --allow-empty -m one
      git remote add origin ~/upstream
      git pull -q origin main
      git -C ~/upstream commit -q --allow-empty -m two
    steps:
      - start: startup
        expect: { context: 1 commit behind origin/main }
      - start: resume
        expect: { fired: freshness, silent: [policy, diagnosis], context: 1 commit behind origin/main }

  carries the branch and the changed files across a compaction:
    files: { draft.txt: "half done\n" }
    setup: |
      git commit -q --allow-empty -m one
      git checkout -q -b queue
    steps:
      - prompt: Carry on with the queue.
      - start: compact
        expect:
          fired: [save-checkpoint, restore-checkpoint]
          context: [Working policy, "Branch: queue", draft.txt]

  notifies when a tool needs permission:
    permissions: ask
    steps:
      - tool: Bash
        input: { command: touch approved }
        expect: { fired: notify, terminal: "]777;notify;" }

  notifies when a background agent has finished, in the terminal's own dialect:
    env: { TERM_PROGRAM: iTerm.app }
    steps:
      - event: Notification
        input: { notification_type: agent_completed, message: The review is done }
        expect: { fired: notify-agents, terminal: ["]9;", The review is done] }

  says when the running plugin differs from the checkout's:
    files:
      src-hooks/registry.yaml: "name: session\n"
      dist/hookwright.lock: "format 1\n"
    setup: |
      for host in claude copilot codex gemini pi opencode cursor droid qwen; do
        mkdir -p dist/$host/session/hookwright
        echo '{"hooks":[{"id":"brand-new"}]}' > dist/$host/session/hookwright/index.json
      done
    steps:
      - start: startup
        expect: { fired: drift, context: '"brand-new" missing', message: hookwright doctor }

  installs the dependencies in a remote session:
    env: { CLAUDE_CODE_REMOTE: true }
    programs: &npm
      npm: echo "$@" >> ~/npm.log
    steps:
      - start: startup
        expect: { fired: remote-bootstrap }
    after:
      ~/npm.log: { equals: "ci --no-audit --no-fund\n" }

  installs nothing in a local session:
    programs: *npm
    steps:
      - start: startup
        expect: { fired: remote-bootstrap }
    after:
      ~/npm.log: false
