-- luacheck: globals vim
-- :PytestReport and its completion.

local server = require('pytest-report.server')

local M = {}

---@return PytestReport.Report[]
local function reports()
  return vim.list_extend({ { label = 'all', path = '' } }, server.status and server.status.reports or {})
end

local function failures()
  server.request('pytestReport/failures', {}, function(result)
    local items = vim.tbl_map(function(failure)
      return {
        filename = failure.path,
        lnum = failure.line,
        col = failure.column,
        text = failure.message,
        type = failure.carried and 'W' or 'E',
      }
    end, result.failures)
    local title = 'Failing tests'
    local replace = vim.fn.getqflist({ title = 0 }).title == title
    vim.fn.setqflist({}, replace and 'r' or ' ', { title = title, items = items })
    vim.cmd('botright cwindow')
    if #items == 0 then
      vim.notify('No failing tests.')
    end
  end)
end

---@param label string
local function select_report(label)
  local function choose(report)
    if report then
      server.execute('selectReport', { report = report.path })
    end
  end
  if label ~= '' then
    local named = vim.iter(reports()):find(function(report) return report.label == label end)
    choose(named or { path = vim.fs.abspath(label) })
  elseif server.require_client() then
    vim.ui.select(reports(), { prompt = 'Show', format_item = function(report) return report.label end }, choose)
  end
end

---@return { uri: string, line: integer }
local function cursor()
  return { uri = vim.uri_from_bufnr(0), line = vim.fn.line('.') - 1 }
end

---@param words string such as "failed -- --pdb"
local function rerun(words)
  local which, added = (' ' .. words .. ' '):match('^(.-) %-%- (.*)$')
  which = vim.trim(which or words)
  if which ~= '' and which ~= 'failed' then
    return vim.notify('Use `rerun` or `rerun failed`, and put arguments after `--`.', vim.log.levels.WARN)
  end
  local argument = which == '' and cursor() or { test = '*' }
  argument.added = added and vim.split(added, '%s+', { trimempty = true })
  server.execute('rerun', argument)
end

---@type table<string, fun(argument: string)>
local subcommands = {
  summary = function() server.execute('showSummary') end,
  failures = failures,
  explain = function() server.execute('showFailure', cursor()) end,
  rerun = rerun,
  affected = function() server.execute('rerun', { affected = true }) end,
  watch = function() server.execute('rerun', { affected = true, watch = true }) end,
  diagnose = function() server.execute('rerun', vim.tbl_extend('error', cursor(), { diagnose = true })) end,
  tree = function() require('pytest-report.tree').open() end,
  details = function() server.execute('openDetails') end,
  open = function() server.execute('openReport') end,
  select = select_report,
  refresh = function() server.execute('refresh') end,
  cancel = function() server.execute('refresh', { cancel = true }) end,
}

---@return string[]
local function names()
  local list = vim.tbl_keys(subcommands)
  table.sort(list)
  return list
end

---@param arguments string
function M.run(arguments)
  local name, rest = vim.trim(arguments):match('^(%S*)%s*(.*)$')
  local subcommand = subcommands[name == '' and 'summary' or name]
  if subcommand then
    subcommand(rest)
  else
    vim.notify(('No subcommand %q. Use %s.'):format(name, table.concat(names(), ', ')), vim.log.levels.WARN)
  end
end

---@param line string the command line up to the cursor
---@return string[]
function M.complete(line)
  local name, typed = line:match('P%a*%s+(%S+)%s+(.*)$')
  local choices = {}
  if not name then
    choices, typed = names(), line:match('%S*$')
  elseif name == 'rerun' then
    choices = { 'failed' }
  elseif name == 'select' then
    choices = vim.tbl_map(function(report) return report.label end, reports())
  end
  return vim.tbl_filter(function(choice) return vim.startswith(choice, typed) end, choices)
end

return M
