version: 2
project_name: pytest-report-lsp

builds:
  - main: ./cmd/pytest-report-lsp
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs, clients/neovim]

checksum:
  name_template: checksums.txt

release:
  disable: true

changelog:
  disable: true
