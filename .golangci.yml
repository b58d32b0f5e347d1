version: "2"

run:
  build-tags: [browser, e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - thelper
    - unconvert
    - usetesting
    - wastedassign
  settings:
    misspell:
      ignore-rules: [judgement]
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.(Exit|Getenv|LookupEnv|Environ|Stdin|Stdout|Stderr))$
          msg: use cases and rules never print, exit or read the environment
    # The direction of imports and the purity of the rules are checked by internal/layout.
    depguard:
      rules:
        only-the-remote-uses-go-gh:
          files: ["!${config-path}/internal/store/remote/**"]
          deny:
            - {pkg: github.com/cli/go-gh, desc: only the remote talks to GitHub}
        few-packages-know-sql:
          files:
            - "!${config-path}/internal/base/sqlitefile/**"
            - "!${config-path}/internal/store/index/**"
            - "!${config-path}/internal/store/conversationdb/**"
            - "!${config-path}/internal/outside/transcript/**"
            - "!${config-path}/bench/**"
            - "!$test"
          deny:
            - {pkg: modernc.org/sqlite, desc: "only the index, the conversations and the reader of OpenCode know SQL"}
            - {pkg: database/sql, desc: "only the index, the conversations and the reader of OpenCode know SQL"}
        start-up-stays-cheap:
          deny:
            - {pkg: github.com/go-git/go-git/v5$, desc: its init costs every command; run git instead}
            - {pkg: github.com/go-git/go-git/v5/plumbing/object, desc: it links in OpenPGP and gob}
            - {pkg: github.com/charmbracelet/glamour, desc: its init costs 30 ms}
            - {pkg: charm.land/glamour, desc: its init costs 30 ms}
            - {pkg: github.com/alecthomas/chroma, desc: its init costs 30 ms}
            - {pkg: github.com/cli/go-gh/v2/pkg/markdown, desc: its init costs 30 ms}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(memory|cards|freshness|stars|sessions|sync|skills|internal/(project|rules|store/gitstore))/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/dipper/dipper]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
