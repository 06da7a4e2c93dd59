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
    hooks:
      post:
        # Each binary also goes into a wheel, beside the pytest plugin.
        - cmd: python3 -m pip wheel --quiet --no-deps --wheel-dir dist/wheels ./clients/pytest
          env: ["PYTEST_REPORT_LSP_BINARY={{ .Path }}", "GOOS={{ .Os }}", "GOARCH={{ .Arch }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs, clients/neovim]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/wheels/*.whl

release:
  disable: true

changelog:
  disable: true
