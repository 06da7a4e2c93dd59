-- luacheck: globals vim
-- pytest-report-lsp: its root, lenses that refresh, copying, showing a failure and rerunning.
-- This part needs nothing else, so it also works pasted into init.lua.

local python_projects = {
  'pytest-report-lsp.toml', 'pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini',
  'setup.cfg', 'setup.py',
}
local other_projects = {
  'go.work', 'go.mod', 'package.json', 'pom.xml', 'settings.gradle', 'settings.gradle.kts', 'build.gradle',
  'build.gradle.kts', 'Cargo.toml', 'CMakeLists.txt', 'meson.build',
}
local libraries = {
  '/site%-packages/', '/lib/python%d', '/typeshed', '/node_modules/', '/pkg/mod/', '/%.cargo/', '/rustlib/',
  '^/usr/include/', '^/usr/lib/', '^/usr/local/go/', '/libexec/',
}

---@param folder string
---@param names string[]
---@return boolean
local function has_any(folder, names)
  return vim.iter(names):any(function(name) return vim.uv.fs_stat(folder .. '/' .. name) ~= nil end)
end

--- The outermost build below the home folder, because modules have build files of their own.
---@param path string
---@return string?
local function build_of(path)
  local build
  for folder in vim.fs.parents(path .. '/.') do
    if folder == vim.fs.normalize('~') or folder == vim.fs.dirname(folder) then
      break
    end
    build = has_any(folder, other_projects) and folder or build
  end
  return build
end

--- The repository's outermost Python project, because a monorepo keeps its
--- reports at the top. Outside a repository, the nearest one.
--- With no Python project, the repository, or else another language's build.
---@param path string a file or a folder
---@return string?
local function project_of(path)
  local repository, project = vim.fs.root(path, '.git'), nil
  if repository == vim.fs.normalize('~') then
    repository = nil -- dotfiles
  end
  for folder in vim.fs.parents(path .. '/.') do
    if has_any(folder, python_projects) then
      project = folder
    end
    if folder == repository or (project and not repository) then
      break
    end
  end
  return project or repository or build_of(path)
end

--- The folder whose reports belong to a buffer. Installed libraries have none.
---@param buffer integer
---@return string?
local function root_of(buffer)
  local path, cwd = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer)), vim.fs.normalize(vim.fn.getcwd())
  if path == '' or vim.bo[buffer].buftype ~= '' or path:find('^%w%w+:/') then
    return project_of(cwd)
  elseif vim.iter(libraries):any(function(pattern) return path:find(pattern) ~= nil end) then
    return nil
  elseif vim.bo[buffer].filetype ~= 'python' then
    return project_of(path)
  end
  return project_of(path) or (vim.fs.relpath(cwd, path) and cwd) or vim.fs.dirname(path)
end

--- One server holds every project, so nested ones never show a failure twice.
---@param client vim.lsp.Client
---@param root string?
local function add_folder(client, root)
  client.workspace_folders = client.workspace_folders or {}
  if root and not vim.iter(client.workspace_folders):any(function(folder) return folder.name == root end) then
    local folder = { uri = vim.uri_from_fname(root), name = root }
    table.insert(client.workspace_folders, folder)
    client:notify('workspace/didChangeWorkspaceFolders', { event = { added = { folder }, removed = {} } })
  end
end

---@param buffer integer
local function refresh_lenses(buffer)
  local codelens = vim.lsp.codelens
  if not codelens.enable then -- Neovim 0.11
    codelens.refresh({ bufnr = buffer })
  elseif codelens.is_enabled({ bufnr = buffer }) then
    -- Neovim's own handler ignores the server once the buffer has been edited.
    codelens.enable(false, { bufnr = buffer })
    codelens.enable(true, { bufnr = buffer })
  end
end

--- Neovim draws a closed file's diagnostics when it is read, even replaced ones, and throws
--- on a line that the file no longer has. Drawn after the reading, they are kept within the file.
---@param client_id integer
---@param buffer integer
local function draw_once_read(client_id, buffer)
  local ours = { bufnr = buffer, ns_id = vim.lsp.diagnostic.get_namespace(client_id) }
  if not vim.api.nvim_buf_is_loaded(buffer) and vim.diagnostic.is_enabled(ours) then
    vim.diagnostic.enable(false, ours)
    vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
      buffer = buffer,
      once = true,
      callback = function() vim.diagnostic.enable(true, ours) end,
    })
  end
end

--- Makes a command whose result Neovim acts on, instead of the server.
---@param act fun(result: any)
---@return fun(command: lsp.Command, context: { client_id: integer })
local function on_client(act)
  return function(command, context)
    local arguments = { vim.tbl_extend('force', (command.arguments or {})[1] or {}, { client = true }) }
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    client:request('workspace/executeCommand', { command = command.command, arguments = arguments }, function(err, out)
      if err then
        vim.notify(err.message, vim.log.levels.ERROR)
      elseif out then
        act(out, arguments[1])
      end
    end)
  end
end

local copy = on_client(function(text)
  local clipboard = vim.fn.has('clipboard') == 1
  if clipboard then
    vim.fn.setreg('+', text)
  end
  vim.fn.setreg('"', text)
  vim.notify(clipboard and 'Copied to the clipboard.' or 'Copied to the unnamed register: no clipboard tool.')
end)

-- Left to the server, Neovim would block on the browser and end it after two seconds.
local browse = on_client(function(page)
  local _, err = vim.ui.open(page.path)
  local path = vim.fn.fnamemodify(page.path, ':~:.')
  vim.notify(err and 'No program to open ' .. path or 'Opening ' .. path, err and vim.log.levels.WARN or nil)
end)

---@param page { path: string }
local function split(page)
  local buffer = vim.fn.bufadd(page.path)
  if vim.fn.win_gotoid(vim.fn.bufwinid(buffer)) == 0 then
    vim.cmd('sbuffer ' .. buffer)
  end
  vim.cmd('checktime ' .. buffer)
end

--- Turns the current window into one side of a diff.
---@param name string
---@param text string?
local function show_side(name, text)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text or '', '\n'))
  vim.cmd('setlocal buftype=nofile bufhidden=wipe nobuflisted noswapfile nomodifiable | diffthis')
  vim.wo[0][0].winbar = name
  vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = true, desc = 'Close the failure' })
end

--- With both sides known, a tab has their diff above the document.
local show_failure = on_client(function(page)
  if not page.expected and not page.actual then
    return split(page)
  end
  vim.cmd('tabnew')
  show_side('Expected', page.expected)
  vim.cmd('rightbelow vnew')
  show_side('Actual', page.actual)
  vim.cmd('botright sbuffer ' .. vim.fn.bufadd(page.path) .. ' | diffoff | setlocal winbar= | checktime | wincmd p')
end)

--- Runs processes in turn, each in a terminal. The next rerun closes those that have ended.
---@param processes { cwd: string, argv: string[], env: table<string, string> }[]
---@param added string[]? arguments for the runner
local function run_in_terminal(processes, added)
  local process = table.remove(processes, 1)
  if added then
    vim.list_extend(process.argv, { '--', unpack(added) })
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  local window = vim.api.nvim_open_win(buffer, false, { split = 'below', win = -1, height = 12 })
  vim.api.nvim_win_call(window, function()
    local started, problem = pcall(vim.fn.jobstart, process.argv, {
      term = true,
      cwd = process.cwd,
      env = next(process.env) and process.env or nil,
      on_exit = function(_, status)
        if vim.api.nvim_buf_is_valid(buffer) then
          vim.b[buffer].pytest_report_ended = true
        end
        local interrupted = status > 128
        if #processes > 0 and not interrupted then
          run_in_terminal(processes, added)
        end
      end,
    })
    if started then
      vim.cmd('normal! G') -- so that the window follows the output
    else
      vim.b[buffer].pytest_report_ended = true
      vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(problem, '\n'))
    end
  end)
  if added then -- such as --pdb, which wants the keyboard
    vim.api.nvim_set_current_win(window)
    vim.cmd('startinsert')
  end
end

local rerun = on_client(function(first, argument)
  -- Files are written when :make would write them.
  if vim.o.autowrite or vim.o.autowriteall then
    vim.cmd('silent! wall')
  end
  if #vim.fn.getbufinfo({ bufmodified = 1, buflisted = 1 }) > 0 then
    vim.notify('Unsaved changes are not part of this run.', vim.log.levels.WARN)
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[buffer].pytest_report_ended then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end
  local processes = { first, unpack(first['then'] or {}) }
  if not argument.watch then
    return run_in_terminal(processes, argument.added)
  end
  for _, process in ipairs(processes) do -- A watch never ends, so each folder has its own terminal.
    run_in_terminal({ process })
  end
end)

---@type vim.lsp.Config
return {
  cmd = { 'pytest-report-lsp' },
  filetypes = {
    'python', 'go', 'javascript', 'javascriptreact', 'typescript', 'typescriptreact', 'java', 'kotlin', 'rust',
    'c', 'cpp',
  },
  root_dir = function(buffer, start)
    local root = root_of(buffer)
    if root then
      start(root)
    end
  end,
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  on_attach = function(client, buffer)
    if type(vim.lsp.config[client.name].root_dir) == 'function' then
      vim.lsp.config[client.name].root_dir(buffer, function(root) add_folder(client, root) end)
    end
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    else
      refresh_lenses(buffer)
    end
  end,
  commands = {
    ['pytestReport.copyError'] = copy,
    ['pytestReport.copyPlainError'] = copy,
    ['pytestReport.copyMarkdown'] = copy,
    ['pytestReport.copyRerunCommand'] = copy,
    ['pytestReport.openReport'] = browse,
    ['pytestReport.openDetails'] = browse,
    ['pytestReport.showSummary'] = on_client(split),
    ['pytestReport.showFailure'] = show_failure,
    ['pytestReport.rerun'] = rerun,
  },
  capabilities = { workspace = { codeLens = { refreshSupport = true } }, experimental = { pytestReportRerun = true } },
  handlers = {
    ['textDocument/publishDiagnostics'] = function(err, params, context)
      if #params.diagnostics > 0 then
        draw_once_read(context.client_id, vim.uri_to_bufnr(params.uri))
      end
      return vim.lsp.handlers['textDocument/publishDiagnostics'](err, params, context)
    end,
    ['workspace/codeLens/refresh'] = function(_, _, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      for buffer in pairs(client and client.attached_buffers or {}) do
        refresh_lenses(buffer)
      end
      return vim.NIL
    end,
    ['pytestReport/page'] = function(_, page)
      if vim.fn.bufloaded(page.path) == 1 then
        vim.cmd('checktime ' .. vim.fn.bufadd(page.path))
      end
    end,
    ['pytestReport/status'] = function(_, status)
      vim.api.nvim_exec_autocmds('User', { pattern = 'PytestReportStatus', data = status, modeline = false })
    end,
  },
}
