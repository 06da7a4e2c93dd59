"""The pytest plugin that records each run for the pytest-report-lsp server."""
