name: session
description: Gives each session a working policy, the project's notes and the checkout's state, and notifies you when it needs you

# The handlers' bundles already hold these modules.
exclude: [src]

# No tool call waits for this plugin.
maxToolHooks: 0

# Users override these in $XDG_CONFIG_HOME/session/config.json.
config:
  fetchSeconds: 3
  notes: []
  notesFolder: .notes
  notesChars: 6000
  programs: { git: "2.29" }

hooks:
  policy:
    event: SessionStart
    matcher: startup|clear|compact
    contextFile: policy.md

  diagnosis:
    event: SessionStart
    matcher: startup
    handler: hooks/diagnosis.ts
    timeout: 10s

  freshness:
    event: SessionStart
    matcher: startup|resume|clear
    handler: hooks/freshness.ts
    timeout: 20s
    statusMessage: Comparing the checkout with its remote

  drift:
    event: SessionStart
    matcher: startup|resume
    handler: hooks/drift.ts
    timeout: 10s

  notes:
    event: SessionStart
    matcher: startup|clear|compact
    handler: hooks/notes.ts
    timeout: 5s

  # PreCompact cannot reach the model, so one hook saves and another gives back.
  save-checkpoint:
    event: PreCompact
    handler: hooks/save-checkpoint.ts
    timeout: 15s

  restore-checkpoint:
    event: SessionStart
    matcher: compact
    handler: hooks/restore-checkpoint.ts
    timeout: 5s

  notify:
    event: Notification
    matcher: permission_prompt
    handler: hooks/notify.ts
    timeout: 5s
    skip:
      codex: Codex has no Notification event, and sends terminal notifications of its own.
      pi: pi never asks for permission.
      cursor: Cursor has no Notification event, and sends notifications of its own.

  notify-agents:
    event: Notification
    matcher: agent_completed|agent_needs_input
    handler: hooks/notify.ts
    timeout: 5s
    skip:
      codex: Codex has no Notification event, and sends terminal notifications of its own.
      gemini: Gemini notifies hooks only of permission prompts.
      pi: pi has no background agents.
      opencode: OpenCode tells plugins only of permission prompts.
      cursor: Cursor has no Notification event, and sends notifications of its own.
      droid: Droid has no notification for a background agent.
      qwen: Qwen Code has no notification for a background agent.

  remote-bootstrap:
    event: SessionStart
    matcher: startup|resume
    script: hooks/remote-bootstrap.sh
    scope: project
    timeout: 5m
    skip:
      copilot: Only Claude Code sets CLAUDE_CODE_REMOTE.
      codex: Only Claude Code sets CLAUDE_CODE_REMOTE.
      gemini: Only Claude Code sets CLAUDE_CODE_REMOTE.
      pi: Only Claude Code sets CLAUDE_CODE_REMOTE.
      opencode: Only Claude Code sets CLAUDE_CODE_REMOTE.
      cursor: Only Claude Code sets CLAUDE_CODE_REMOTE.
      droid: Only Claude Code sets CLAUDE_CODE_REMOTE.
      qwen: Only Claude Code sets CLAUDE_CODE_REMOTE.
