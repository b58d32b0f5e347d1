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
          msg: the application layer and the rules never print, exit or read the environment
    depguard:
      rules:
        rules-are-pure:
          files:
            - "${config-path}/internal/cards/**"
            - "${config-path}/internal/sessions/**"
            - "${config-path}/internal/stars/**"
            - "${config-path}/internal/{gate,journey,packet}/**"
            - "${config-path}/internal/memory/event/**"
            - "${config-path}/internal/memory/notes/**"
            - "${config-path}/internal/memory/library/**"
            - "!$test"
          deny:
            - {pkg: os, desc: rules take what they need as arguments}
            - {pkg: net/http, desc: rules take what they need as arguments}
            - {pkg: crypto/rand, desc: rules take randomness as an argument}
            - {pkg: math/rand, desc: rules take randomness as an argument}
            - {pkg: github.com/dipper/dipper/internal/memory$, desc: rules know nothing of the store}
            - {pkg: github.com/dipper/dipper/internal/index, desc: rules know nothing of the index}
            - {pkg: github.com/dipper/dipper/internal/checkout, desc: rules run no git}
            - {pkg: github.com/dipper/dipper/internal/gitcmd, desc: rules run no git}
            - {pkg: github.com/dipper/dipper/internal/proc, desc: rules run no commands}
        front-ends-go-through-app:
          files: ["${config-path}/internal/{cli,tui,webmap,mcp,hook,herdr}/**", "!$test"]
          deny:
            - {pkg: github.com/dipper/dipper/internal/memory$, desc: front ends go through internal/app}
            - {pkg: github.com/dipper/dipper/internal/sync$, desc: front ends go through internal/app}
            - {pkg: github.com/dipper/dipper/internal/index, desc: front ends go through internal/app}
            - {pkg: github.com/dipper/dipper/internal/checkout, desc: front ends go through internal/app}
        only-front-ends-use-app:
          files: ["!${config-path}/internal/{cli,tui,webmap,mcp,hook,herdr}/**", "!${config-path}/bench/**", "!$test"]
          deny:
            - {pkg: github.com/dipper/dipper/internal/app, desc: imports go from front ends to app to the rest}
            - {pkg: github.com/dipper/dipper/internal/tui, desc: imports go from front ends to app to the rest}
            - {pkg: github.com/dipper/dipper/internal/webmap, desc: imports go from front ends to app to the rest}
            - {pkg: github.com/dipper/dipper/internal/mcp, desc: imports go from front ends to app to the rest}
            - {pkg: github.com/dipper/dipper/internal/hook, desc: imports go from front ends to app to the rest}
            - {pkg: github.com/dipper/dipper/internal/herdr, desc: imports go from front ends to app to the rest}
        only-sync-uses-go-gh:
          files: ["!${config-path}/internal/sync/**"]
          deny:
            - {pkg: github.com/cli/go-gh, desc: only sync talks to GitHub}
        only-the-index-uses-sqlite:
          files: ["!${config-path}/internal/index/**", "!$test"]
          deny:
            - {pkg: modernc.org/sqlite, desc: only the index knows SQL}
            - {pkg: database/sql, desc: only the index knows SQL}
        start-up-stays-cheap:
          deny:
            - {pkg: github.com/go-git/go-git/v5$, desc: its init costs every command; run git instead}
            - {pkg: github.com/go-git/go-git/v5/plumbing/object, desc: it links in OpenPGP and gob}
            - {pkg: charm.land/lipgloss, desc: its init reads terminfo and may run tmux}
            - {pkg: charm.land/bubbles, desc: it imports lipgloss}
            - {pkg: github.com/charmbracelet/glamour, desc: its init costs 30 ms}
            - {pkg: charm.land/glamour, desc: its init costs 30 ms}
            - {pkg: github.com/alecthomas/chroma, desc: its init costs 30 ms}
            - {pkg: github.com/cli/go-gh/v2/pkg/markdown, desc: its init costs 30 ms}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^internal/(app|cards|sessions|stars|memory)/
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
