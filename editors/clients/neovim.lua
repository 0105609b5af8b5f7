-- Edits a file in Neovim, set up by the first block of docs/editors.md. Run from the repository's root.

local function same(actual, expected, what)
  assert(vim.deep_equal(actual, expected), what .. ": got " .. vim.inspect(actual))
  io.stdout:write("ok: ", what, "\n")
end

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "never happened: " .. what)
  io.stdout:write("ok: ", what, "\n")
end

local function line(number)
  return vim.fn.getline(number)
end

local function codes()
  return vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0))
end

local function ask_at(row, column, method)
  vim.api.nvim_win_set_cursor(0, { row, column })
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return assert(client:request_sync("textDocument/" .. method, params, 30000, 0)).result
end

local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(load(manual:match("```lua\n(.-)```")))()
vim.lsp.config("pep9", { cmd = { vim.env.PEP9, "lsp" }, settings = { pep9 = { traps = { "NOP0=IDLE" } } } })

local file = vim.fn.tempname() .. " é [1].pep"
vim.fn.writefile({
  "n: .EQUATE 0 ;#2d\r",
  "main: subsp 2,i ;😀😀 #n\r",
  "deci n,s\r",
  "deco n,s\r",
  "idle\r",
  "br dnoe\r",
  "done: addsp 2,i ;#n\r",
  "stop\r",
  ".end\r",
}, file)
vim.cmd.edit(vim.fn.fnameescape(file))
same({ vim.bo.filetype, vim.bo.fileformat }, { "pep9", "dos" }, "the file is recognised")

await("only the misspelt label is reported", function() return vim.deep_equal(codes(), { "undefined-symbol" }) end)
vim.api.nvim_win_set_cursor(0, { 6, 4 })
vim.lsp.buf.code_action({ apply = true })
await("the quick fix mends it", function() return line(6) == "br done" end)
await("the error goes", function() return not vim.list_contains(codes(), "undefined-symbol") end)

same(ask_at(3, 1, "hover").contents.value:match("NZV"), "NZV", "hover gives the flags")
same(vim.tbl_map(function(item) return item.label end, ask_at(2, 14, "completion"))[1], "i", "modes are offered")

vim.api.nvim_win_set_cursor(0, { 2, #line(2) - 1 })
vim.lsp.buf.definition()
await("a tag leads to its definition", function() return vim.fn.line(".") == 1 end)
vim.lsp.buf.rename("count")
await("rename reaches a tag after emoji", function() return line(2) == "main: subsp 2,i ;😀😀 #count" end)

vim.lsp.buf.format({ timeout_ms = 30000 })
same(line(2), "main:    SUBSP   2,i         ;😀😀 #count", "the file is formatted")
await("mnemonics are coloured", function()
  local tokens = vim.lsp.semantic_tokens.get_at_pos(0, 2, 10) or {}
  return tokens[1] and tokens[1].type == "keyword"
end)
vim.lsp.inlay_hint.enable(true)
await("each instruction has a hint", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 7 end)

local client = vim.lsp.get_clients({ bufnr = 0 })[1]
client:stop()
await("the server stops", function() return vim.lsp.get_client_by_id(client.id) == nil end)
