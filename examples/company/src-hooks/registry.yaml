# yaml-language-server: $schema=../node_modules/hookwright/schema/registry.schema.json
name: acme
version: 1.0.0
description: Acme's rules for coding agents
author: { name: Acme Platform Team }
hosts: [claude, copilot, codex, gemini, pi]

options:
  protectedBranches:
    type: list
    default: [main]
    description: Branches that change only through pull requests.
  testCommand:
    type: string
    default: npm test
    description: What must pass before the agent finishes.
    project: true # Each repository can set it, in .agents/acme.json.
  helpChannel:
    type: string
    default: "#platform"
    description: Where to ask when no runbook helps.

mcp:
  runbooks:
    entry: runbooks/server.ts
    env: { HELP_CHANNEL: "${user_config.helpChannel}" }

hooks:
  # A guard with no code. It holds for every way to run the command or read the file.
  production:
    event: PreToolUse
    if: [Bash(terraform *apply*), Read(.env.production)]
    deny: Production is reached only through CI.
    required: true

  protected-branches:
    event: PreToolUse
    if: Bash(git *push*)
    handler: hooks/protected-branches.ts

  redact:
    event: [PostToolUse, PostToolUseFailure]
    handler: hooks/redact.ts
    onError: deny # If it crashes, the model gets no output.

  format:
    event: PostToolUse
    matcher: Write|Edit
    handler: hooks/format.ts

  tested:
    event: Stop
    handler: hooks/tested.ts
    maxStops: 2
