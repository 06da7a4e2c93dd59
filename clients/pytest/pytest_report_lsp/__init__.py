"""The pytest plugin that records each run for the pytest-report-lsp server.

PYTEST_DONT_REWRITE, since a waiting process imports it before pytest starts.
"""
