-- luacheck: globals vim
-- The tree window. Only unfolded branches are fetched.

local server = require('pytest-report.server')

---@class PytestReport.Node
---@field id string
---@field label string
---@field description string
---@field tooltip string
---@field status string
---@field size integer
---@field location? { path: string, line: integer }
---@field test? string
---@field root? string
---@field category? string

---@alias PytestReport.Row { node: PytestReport.Node, depth: integer, unfolded: boolean }

local M = {}

local marks = {
  passed = { '✓', 'DiagnosticOk' },
  failed = { '✗', 'DiagnosticError' },
  error = { '!', 'DiagnosticError' },
  missing = { '?', 'DiagnosticError' },
  unreadable = { '?', 'DiagnosticError' },
  carried = { '✗', 'DiagnosticWarn' },
  partial = { '~', 'DiagnosticWarn' },
  interrupted = { '?', 'DiagnosticWarn' },
  scanning = { '…', 'Comment' },
}
local neutral_mark = { '○', 'Comment' }
local unfolds_itself = { failed = true, error = true, carried = true }
local max_rows_unfolded_unasked = 200
local namespace = vim.api.nvim_create_namespace('pytest-report.tree')

local buffer = -1
local rows = {} ---@type PytestReport.Row[]
local unfolded = {} ---@type table<string, boolean> what the user chose, by node id
local failed_first = nil ---@type boolean? nil leaves it to the settings
local latest_load = 0

local function draw()
  local lines, highlights = {}, {}
  for index, row in ipairs(rows) do
    local node = row.node
    local mark = marks[node.status] or neutral_mark
    local indent = ('  '):rep(row.depth) .. (node.size == 0 and '  ' or row.unfolded and '▾ ' or '▸ ')
    local head = indent .. mark[1] .. ' ' .. node.label
    lines[index] = (head .. (node.description == '' and '' or '  ' .. node.description)):gsub('%c', ' ')
    table.insert(highlights, { index - 1, #indent, #indent + #mark[1], mark[2] })
    table.insert(highlights, { index - 1, #head, #lines[index], 'Comment' })
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, #lines > 0 and lines or { 'No test results.' })
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, span in ipairs(highlights) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, span[1], span[2], { end_col = span[3], hl_group = span[4] })
  end
end

local function load()
  latest_load = latest_load + 1
  local this_load, found, resume = latest_load, {}, nil
  local function walk(parent, depth)
    server.request('pytestReport/tree', { parent = parent, depth = 1, failedFirst = failed_first }, function(result)
      if this_load == latest_load and vim.api.nvim_buf_is_valid(buffer) then
        resume(result.nodes)
      end
    end)
    for _, node in ipairs(coroutine.yield()) do
      local open = unfolded[node.id]
      if open == nil then
        open = unfolds_itself[node.status] and #found + node.size <= max_rows_unfolded_unasked or false
      end
      table.insert(found, { node = node, depth = depth, unfolded = open })
      if open and node.size > 0 then
        walk(node.id, depth + 1)
      end
    end
  end
  resume = coroutine.wrap(function()
    walk(nil, 0)
    rows = found
    draw()
  end)
  resume()
end

---@param locations lsp.Location[]
local function show(locations)
  local function go(location)
    if location then
      vim.cmd(vim.fn.winnr('$') == 1 and 'botright vnew' or 'wincmd p')
      vim.lsp.util.show_document(location, 'utf-16', { focus = true })
    end
  end
  if #locations <= 1 then
    return go(locations[1])
  end
  vim.ui.select(locations, {
    prompt = 'The report does not say which one ran',
    format_item = function(location)
      return vim.fn.fnamemodify(vim.uri_to_fname(location.uri), ':~:.') .. ':' .. location.range.start.line + 1
    end,
  }, go)
end

---@param row PytestReport.Row
local function enter(row)
  local node = row.node
  if node.size > 0 then
    unfolded[node.id] = not row.unfolded
    load()
  elseif node.test then
    local command = { command = 'pytestReport.jumpToTest', arguments = { { test = node.test, client = true } } }
    server.request('workspace/executeCommand', command, show)
  elseif node.location then
    local position = { line = math.max(node.location.line - 1, 0), character = 0 }
    show({ { uri = vim.uri_from_fname(node.location.path), range = { start = position, ['end'] = position } } })
  end
end

---@param command string
---@return fun(row: PytestReport.Row)
local function on_test(command)
  return function(row)
    if row.node.test then
      server.execute(command, { test = row.node.test })
    end
  end
end

---@type table<string, [string, fun(row: PytestReport.Row)]>
local keys = {
  ['<CR>'] = { 'Fold, unfold or jump', enter },
  K = { 'Describe', function(row) vim.lsp.util.open_floating_preview(vim.split(row.node.tooltip, '\n'), '') end },
  c = { 'Copy the error', on_test('copyError') },
  e = { 'Show the failure', on_test('showFailure') },
  R = { 'Rerun the test', on_test('rerun') },
  d = { 'Open the detailed report', function(row) server.execute('openDetails', { node = row.node.id }) end },
  f = { 'Toggle failed first', function()
    failed_first = not failed_first
    load()
  end },
  r = { 'Refresh or explore', function(row)
    local root, category = row.node.root, row.node.category
    server.execute('refresh', (root or category) and { root = root, category = category } or { explore = false })
  end },
}

local function create_buffer()
  buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'pytest-report://tree')
  vim.bo[buffer].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buffer, desc = 'Close' })
  for key, action in pairs(keys) do
    vim.keymap.set('n', key, function()
      local row = rows[vim.fn.line('.')]
      if row then
        action[2](row)
      end
    end, { buffer = buffer, desc = action[1], nowait = true })
  end
  vim.api.nvim_create_autocmd('User', {
    group = vim.api.nvim_create_augroup('pytest-report.tree', {}),
    pattern = 'PytestReportStatus',
    callback = function()
      if vim.api.nvim_buf_is_valid(buffer) then
        load()
      end
    end,
  })
end

function M.open()
  if not server.require_client() then
    return
  end
  if not vim.api.nvim_buf_is_valid(buffer) then
    create_buffer()
  end
  if vim.fn.win_gotoid(vim.fn.bufwinid(buffer)) == 0 then
    local width = math.min(60, math.floor(vim.o.columns * 0.4))
    local window = vim.api.nvim_open_win(buffer, true, { split = 'left', win = -1, width = width })
    local options = { number = false, relativenumber = false, wrap = false, signcolumn = 'no', winfixwidth = true }
    for name, value in pairs(options) do
      vim.wo[window][0][name] = value
    end
    vim.bo[buffer].filetype = 'pytest-report-tree'
  end
  load()
end

return M
