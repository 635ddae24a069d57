-- Drives Neovim's own LSP functions on a copy of examples/dead-code.ll.
local function expect(what, condition)
  assert(vim.wait(120000, condition, 20), 'never saw ' .. what)
end

local function has(code)
  return vim.iter(vim.diagnostic.get(0)):any(function(each) return each.code == code end)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end

local function go(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function shown(wanted)
  return function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      return text(vim.api.nvim_win_get_buf(window)):find(wanted, 1, true) ~= nil
    end)
  end
end

local function listed(request)
  local count
  request({ on_list = function(list) count = #list.items end })
  expect('a list', function() return count ~= nil end)
  return count
end

local function fix(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
end

local function run()
  expect('the dead alloca', function() return has('dead-alloca') end)
  expect('semantic tokens', function() return #(vim.lsp.semantic_tokens.get_at_pos(0, 1, 0) or {}) > 0 end)

  go('ret i32 \\zs%sum')
  vim.lsp.buf.definition()
  expect('the jump', function() return vim.fn.line('.') == 7 end)
  assert(listed(function(options) vim.lsp.buf.references(nil, options) end) == 2)
  assert(listed(vim.lsp.buf.document_symbol) == 1)

  vim.lsp.buf.rename('total')
  expect('the new name', shown('ret i32 %total'))

  go('%log = ')
  fix('Delete %log')
  expect('the deletion', function() return not has('dead-alloca') and not text():find('store') end)

  vim.cmd([[%s/ret i32 %total/    ret   i32 %totl/]])
  expect('the typo', function() return has('undefined') end)
  go('%totl')
  fix('Change to')
  expect('the mended name', function() return not has('undefined') end)
  vim.lsp.buf.format({ timeout_ms = 120000 })
  assert(text():find('\n  ret i32 %total', 1, true))

  go('add i32 %\\zsa')
  local completion = vim.lsp.buf_request_sync(0, 'textDocument/completion', vim.lsp.util.make_position_params(0, 'utf-16'), 120000)
  assert(vim.tbl_values(completion)[1].result.items[1].label == '%twice')

  go('= \\zsadd')
  vim.lsp.buf.hover()
  expect('the hover', shown('The sum of two integers'))

  local source = vim.api.nvim_get_current_buf()
  local other = { uri = vim.uri_from_bufnr(0), target = 'sm_80', show = true }
  vim.lsp.get_clients({ name = 'irlens' })[1]:exec_cmd({ command = 'irlens.compile', arguments = { other } })
  expect('the PTX', shown('.target sm_80'))
  vim.api.nvim_set_current_buf(source)

  expect('the lens', function() return #vim.lsp.codelens.get({ bufnr = 0 }) > 0 end)
  assert(vim.lsp.inlay_hint.is_enabled())
  go('^define')
  vim.lsp.codelens.run()
  expect('the assembly', shown('Begin function sum'))
  io.stdout:write('all features answered\n')
end

local ok, fault = pcall(run)
if not ok then
  io.stderr:write(tostring(fault), '\n', text(), '\n')
end
vim.cmd(ok and 'qall!' or 'cquit!')
