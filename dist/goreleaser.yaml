# From the top of the repository:
#   goreleaser release --snapshot --clean --config dist/goreleaser.yaml
version: 2
project_name: dipper
dist: dist/out/release

before:
  hooks:
    - go run ./dist/manual -to dist/out/extras

builds:
  - main: ./cmd/dipper
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # To stay under 30 MB, the release leaves out HTTP/2, which no service that Dipper
    # calls needs, does not inline in the front ends, and packs functions closer.
    tags: [nethttpomithttp2]
    flags: [-trimpath, -gcflags=github.com/dipper/dipper/internal/ui/...=-l]
    ldflags: ["-s -w -funcalign=16 -X github.com/dipper/dipper/memory.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - {src: "dist/out/extras/completions/*", dst: completions, strip_parent: true}
      - {src: "dist/out/extras/man/*", dst: man, strip_parent: true}

nfpms:
  - formats: [deb]
    description: A private project memory for coding agents and their owners
    maintainer: The Dipper authors
    homepage: https://github.com/dipper/dipper
    license: MIT
    section: devel
    dependencies: ["git (>= 1:2.36)"]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/dipper/copyright}
      - {src: "dist/out/extras/man/*", dst: /usr/share/man/man1/}
      - {src: dist/out/extras/completions/dipper.bash, dst: /usr/share/bash-completion/completions/dipper}
      - {src: dist/out/extras/completions/_dipper, dst: /usr/share/zsh/vendor-completions/_dipper}
      - {src: dist/out/extras/completions/dipper.fish, dst: /usr/share/fish/vendor_completions.d/dipper.fish}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  github: {owner: dipper, name: dipper}
