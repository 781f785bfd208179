name: memory
description: Recalls your Markdown notes when they are relevant, and keeps a journal of each project's sessions

# The handlers' bundles already hold these modules.
exclude: [src]

maxToolHooks: 1

# Users override these in $XDG_CONFIG_HOME/memory/config.json.
config:
  vault: ""
  startChars: 6000
  recallNotes: 3
  recallChars: 4000
  syncRemote: ""
  syncBranch: main

hooks:
  briefing:
    event: SessionStart
    matcher: startup|clear|compact
    handler: hooks/briefing.ts
    timeout: 15s

  sync-report:
    event: SessionStart
    matcher: startup|resume|clear
    handler: hooks/sync-report.ts
    timeout: 5s

  recall:
    event: UserPromptSubmit
    handler: hooks/recall.ts
    timeout: 15s

  touch:
    event: PostToolUse
    matcher: Write|Edit
    handler: hooks/touch.ts
    timeout: 10s

  # Hosts give SessionEnd about a second. Background hooks outlive the host, and run in this order.
  journal:
    event: SessionEnd
    handler: hooks/journal.ts
    background: true

  reflect:
    event: SessionEnd
    handler: hooks/reflect.ts
    background: true

  sync:
    event: SessionEnd
    handler: hooks/sync.ts
    background: true
    timeout: 10m
