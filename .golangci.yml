version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [copyloopvar, errorlint, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
