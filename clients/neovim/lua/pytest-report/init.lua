-- luacheck: globals vim
local server = require('pytest-report.server')

local M = {}

--- The last pytestReport/status notification, while the server runs.
---@return PytestReport.Status?
function M.status()
  return server.client() and server.status
end

--- Text such as "3 failing"; empty where there is nothing to report.
---@return string
function M.statusline()
  local status = M.status()
  return status and status.state ~= 'no-report' and status.state ~= 'empty' and status.text or ''
end

return M
