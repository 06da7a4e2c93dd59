-- luacheck: globals vim
local server = require('pytest-report.server')

local M = {}

function M.check()
  vim.health.start('pytest-report')
  local missing = server.missing_program()
  if missing then
    return vim.health.error(missing .. ' was not found', server.install_hint)
  end
  local command = vim.lsp.config[server.name].cmd
  if type(command) == 'table' then
    vim.health.ok(vim.trim(vim.system({ command[1], '--version' }):wait(5000).stdout or command[1]))
  end
  if vim.fn.has('clipboard') == 0 then
    vim.health.warn('No clipboard tool, so copies reach the unnamed register only', ':help clipboard')
  end

  local client = server.client()
  if not client then
    return vim.health.warn('The server is not running', 'Start Neovim in a project, or open a Python file.')
  end
  for _, folder in ipairs(client.workspace_folders or {}) do
    vim.health.ok('Serving ' .. vim.uri_to_fname(folder.uri))
  end
  local status = server.status
  if not status then
    return
  end
  for _, report in ipairs(status.reports) do
    vim.health.ok(('Report: %s (%s)'):format(report.path, report.format))
  end
  if status.state == 'no-report' or status.state == 'error' then
    vim.health.warn(status.tooltip, '`pytest-report-lsp doctor` lists every file that was considered.')
  end
end

return M
