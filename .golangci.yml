version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [copyloopvar, errorlint, lll, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - {path: _test\.go, linters: [lll]}
formatters:
  enable: [gofmt]
