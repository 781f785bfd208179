name: hookwright
version: 0.3.2
description: Session and memory plugins for coding agents, built with hookwright
license: MIT
author: { name: hookwright }
hosts: [claude, copilot, codex, gemini, pi, opencode, cursor, droid, qwen]
plugins: [session, memory]
# Every plugin gets a copy of each lib, so a lib holds only what they all use.
libs:
  process: lib/process
  project: lib/project
  settings: lib/settings
  text: lib/text
