# yaml-language-server: $schema=../node_modules/hookwright/schema/cases.schema.json
cases:
  guards production, branches and tokens:
    options: { protectedBranches: [main, release], helpChannel: "#on-call" }
    files:
      .env.production: DATABASE=live
      deploy.log: Logged in with acme_000000000000000000000000.
    steps:
      - tool: Bash
        input: { command: cd infra && env TF_LOG=info terraform apply }
        expect: { denied: true, reason: only through CI }
      - tool: Bash
        input: { command: grep DATABASE .env.production }
        expect: { denied: true, reason: only through CI }
      - tool: Bash
        input: { command: git push origin HEAD:release }
        expect: { denied: true, reason: release is protected }
      - tool: Bash
        input: { command: echo "git push origin main" }
        expect: { denied: false }
      - tool: Bash
        input: { command: cat deploy.log }
        output: Logged in with acme_000000000000000000000000.
        expect: { output: { contains: "Logged in with [redacted]", lacks: acme_0 } }
      - tool: mcp__plugin_acme_runbooks__search
        input: { word: roll back }
        expect: { output: [revert the merge, "#on-call"] }

  formats an edit, and wants the tests run after it:
    files:
      .agents/acme.json: '{ "testCommand": "make check" }'
    programs:
      gofmt: echo '// formatted' >> "$2"
      make: echo ok
    steps:
      - tool: Write
        input: { file_path: main.go, content: "package main\n" }
      - stop: true
        expect: { denied: true, reason: make check }
      - tool: Bash
        input: { command: make check }
      - stop: true
        expect: { denied: false }
    after:
      main.go: // formatted
