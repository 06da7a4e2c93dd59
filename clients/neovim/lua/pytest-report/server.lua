-- luacheck: globals vim
-- The running server: starting it, attaching buffers and talking to it.

---@class PytestReport.Report
---@field path string
---@field label string
---@field format string
---@field selected boolean

---@class PytestReport.Status
---@field state 'loading'|'no-report'|'error'|'empty'|'running'|'all-passed'|'results'
---@field summary table<string, integer>
---@field text string
---@field tooltip string
---@field reports PytestReport.Report[]
---@field exploring string

local M = {
  name = 'pytest_report',
  install_hint = 'Run `go install ./cmd/pytest-report-lsp` in a clone, and put its folder on PATH.',
  ---@type PytestReport.Status?
  status = nil,
}

---@return vim.lsp.Client?
function M.client()
  return vim.lsp.get_clients({ name = M.name })[1]
end

--- The configured program, if it cannot be run.
---@return string?
function M.missing_program()
  local command = vim.lsp.config[M.name].cmd
  return type(command) == 'table' and vim.fn.executable(command[1]) == 0 and command[1] or nil
end

--- Starts the server for the current project without waiting for a Python file.
function M.start()
  local disabled = vim.lsp.is_enabled and not vim.lsp.is_enabled(M.name) -- since 0.11.2
  if disabled or M.missing_program() then
    return
  end
  local config = vim.deepcopy(vim.lsp.config[M.name])
  local function start(root)
    config.root_dir = root
    vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  end
  if type(config.root_dir) == 'function' then
    config.root_dir(vim.api.nvim_get_current_buf(), start)
  else
    start(config.root_dir)
  end
end

--- Gives lenses, hover and actions to a file of any language that a report
--- points to. Reports themselves can be huge, and need only their diagnostics.
---@param buffer integer
function M.attach_if_marked(buffer)
  local client = M.client()
  if not client or client.attached_buffers[buffer] or not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  local filetype = vim.bo[buffer].filetype
  local marks = vim.diagnostic.count(buffer, { namespace = vim.lsp.diagnostic.get_namespace(client.id) })
  if next(marks) and filetype ~= 'json' and filetype ~= 'xml' then
    vim.lsp.buf_attach_client(buffer, client.id)
  end
end

--- The client, or nothing after a message that says why.
---@return vim.lsp.Client?
function M.require_client()
  local client, missing = M.client(), M.missing_program()
  if not client then
    local reason = missing and missing .. ' was not found. ' .. M.install_hint
      or 'pytest-report-lsp is not running. Open a file in a project, or see :checkhealth pytest-report.'
    vim.notify(reason, vim.log.levels.WARN)
  end
  return client
end

---@param method string
---@param params table
---@param on_result fun(result: any)
function M.request(method, params, on_result)
  local client = M.require_client()
  if client then
    client:request(method, next(params) and params or vim.empty_dict(), function(err, result)
      if err then
        vim.notify(err.message, vim.log.levels.ERROR)
      elseif result then
        on_result(result)
      end
    end)
  end
end

--- Runs a command the way a lens would.
---@param name string
---@param argument? table
function M.execute(name, argument)
  local client = M.require_client()
  if client then
    local arguments = argument and next(argument) and { argument } or nil
    client:exec_cmd({ title = name, command = 'pytestReport.' .. name, arguments = arguments })
  end
end

return M
