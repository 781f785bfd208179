name: session
description: Starts each session with a working policy and the checkout's freshness, and notifies you when it needs you

# Users override these in $XDG_CONFIG_HOME/session/config.json.
config:
  fetchSeconds: 3

hooks:
  policy:
    event: SessionStart
    matcher: startup|clear|compact
    contextFile: policy.md

  freshness:
    event: SessionStart
    matcher: startup|resume|clear
    handler: hooks/freshness.ts
    timeout: 20s
    statusMessage: Comparing the checkout with its remote

  notify:
    event: Notification
    matcher: agent_completed|agent_needs_input|permission_prompt
    handler: hooks/notify.ts
    timeout: 5s
