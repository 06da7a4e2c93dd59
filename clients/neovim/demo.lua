-- luacheck: globals vim
-- Tries the plugin from a clone, without touching your own configuration:
--   nvim -u clients/neovim/demo.lua testdata/demo/tests/test_cart.py

local plugin = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
vim.opt.runtimepath:prepend(plugin)
vim.lsp.config('pytest_report', { root_dir = vim.fs.normalize(plugin .. '/../../testdata/demo') })

vim.diagnostic.config({ virtual_lines = true, severity_sort = true })
vim.api.nvim_set_hl(0, 'LspCodeLens', { link = 'Comment' })
vim.keymap.set('n', 'grx', vim.lsp.codelens.run)
vim.o.number = true
vim.o.signcolumn = 'yes'
vim.o.laststatus = 3
vim.o.statusline = " %t  %{v:lua.require'pytest-report'.statusline()}"
  .. '%=]d next failure   K error   grx lens   :PytestReport <Tab> '

local server = require('pytest-report.server')
if server.missing_program() then
  vim.notify('pytest-report-lsp was not found. ' .. server.install_hint, vim.log.levels.ERROR)
end
