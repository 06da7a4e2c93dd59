-- luacheck: globals vim
if vim.g.loaded_pytest_report then
  return
end
vim.g.loaded_pytest_report = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('pytest-report needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

local server = require('pytest-report.server')
local marks = require('pytest-report.marks')
local group = vim.api.nvim_create_augroup('pytest-report', {})

vim.lsp.enable(server.name)

vim.api.nvim_create_user_command('PytestReport', function(call)
  require('pytest-report.command').run(call.args)
end, {
  nargs = '*',
  desc = 'Test results',
  complete = function(_, line, column) return require('pytest-report.command').complete(line:sub(1, column)) end,
})

vim.api.nvim_create_autocmd('User', {
  group = group,
  pattern = 'PytestReportStatus',
  callback = function(event)
    server.status = event.data
    marks.draw_visible()
    vim.cmd('redrawstatus!')
  end,
})

vim.api.nvim_create_autocmd({ 'DiagnosticChanged', 'BufWinEnter' }, {
  group = group,
  callback = function(event) server.attach_if_marked(event.buf) end,
})

vim.api.nvim_create_autocmd({ 'LspAttach', 'BufWinEnter' }, {
  group = group,
  callback = vim.schedule_wrap(marks.draw_visible),
})

vim.api.nvim_create_autocmd({ 'VimEnter', 'DirChanged' }, { group = group, callback = function() server.start() end })
if vim.v.vim_did_enter == 1 then
  server.start()
end
