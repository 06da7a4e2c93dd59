-- luacheck: globals vim
-- The mark in the sign column of a passing test.

local server = require('pytest-report.server')

local M = {}

local namespace = vim.api.nvim_create_namespace('pytest-report.marks')
---@type table<integer, table>
local newest_request = {}

vim.api.nvim_set_hl(0, 'PytestReportPassed', { link = 'DiagnosticOk', default = true })
vim.api.nvim_set_hl(0, 'PytestReportPassedStale', { link = 'NonText', default = true })

---@param buffer integer
---@param passing? { lines: integer[], staleLines: integer[] }
local function place(buffer, passing)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local stale = {}
  for _, line in ipairs(passing and passing.staleLines or {}) do
    stale[line] = true
  end
  for _, line in ipairs(passing and passing.lines or {}) do
    if line < vim.api.nvim_buf_line_count(buffer) then
      vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, {
        sign_text = '✓',
        sign_hl_group = stale[line] and 'PytestReportPassedStale' or 'PytestReportPassed',
        priority = 1, -- any other sign says more
        invalidate = true,
      })
    end
  end
end

---@param buffer integer
function M.draw(buffer)
  local client, request = server.client(), { uri = vim.uri_from_bufnr(buffer) }
  local off = vim.g.pytest_report_passing_marks == false or vim.g.pytest_report_passing_marks == 0
  newest_request[buffer] = request
  if off or not client or not client.attached_buffers[buffer] then
    return place(buffer)
  end
  client:request('pytestReport/passing', request, function(_, passing)
    if newest_request[buffer] == request and vim.api.nvim_buf_is_loaded(buffer) then
      place(buffer, passing)
    end
  end, buffer)
end

function M.draw_visible()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    M.draw(vim.api.nvim_win_get_buf(window))
  end
end

return M
