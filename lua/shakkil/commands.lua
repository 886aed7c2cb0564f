-- The user commands.
local shakkil = require("shakkil")

local M = {}

---@alias shakkil.Arguments vim.api.keyset.create_user_command.command_args

---@param message string
---@param level integer?
local function say(message, level)
  vim.notify("Shakkil: " .. message, level)
end

---@param action fun(client: vim.lsp.Client, arguments: shakkil.Arguments)
---@return fun(arguments: shakkil.Arguments)
local function with_client(action)
  return function(arguments)
    local client = shakkil.client(0)
    if client then
      action(client, arguments)
    else
      say("the server is not attached to this buffer; see :checkhealth shakkil", vim.log.levels.ERROR)
    end
  end
end

---@param client vim.lsp.Client
---@param method string
---@param params table
---@param use fun(result: any)?
local function request(client, method, params, use)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request(method, params, function(problem, result)
    if problem then
      say(problem.message, vim.log.levels.WARN)
    elseif use then
      use(result)
    end
  end, vim.api.nvim_get_current_buf())
end

---@param client vim.lsp.Client
---@return lsp.TextDocumentPositionParams
local function cursor(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

---The command's range: the visual selection if it has the same lines, or else whole lines.
---@param client vim.lsp.Client
---@param arguments shakkil.Arguments
---@return lsp.Range[]
local function selected(client, arguments)
  local first, last, mode = vim.fn.getpos("'<"), vim.fn.getpos("'>"), vim.fn.visualmode()
  if arguments.range < 2 or arguments.line1 ~= first[2] or arguments.line2 ~= last[2] or mode == "V" or mode == "" then
    return {
      { start = { line = arguments.line1 - 1, character = 0 }, ["end"] = { line = arguments.line2, character = 0 } },
    }
  end
  local function position(line, byte)
    local column = vim.str_utfindex(vim.fn.getline(line), client.offset_encoding, math.max(byte, 0), false)
    return { line = line - 1, character = column }
  end
  local ranges = vim.tbl_map(function(row)
    return { start = position(row[1][2], row[1][3] - 1), ["end"] = position(row[2][2], row[2][3]) }
  end, vim.fn.getregionpos(first, last, { type = mode }))
  return mode == "v" and { { start = ranges[1].start, ["end"] = ranges[#ranges]["end"] } } or ranges
end

---@param command string
---@return fun(arguments: shakkil.Arguments)
local function on_marks(command)
  return with_client(function(client, arguments)
    local at = cursor(client)
    local argument = { uri = at.textDocument.uri, ranges = arguments.range > 0 and selected(client, arguments) or nil }
    if arguments.args == "word" then
      argument.ranges = { { start = at.position, ["end"] = at.position } }
    elseif arguments.args ~= "" then
      return say('the only argument is "word"', vim.log.levels.ERROR)
    end
    request(client, "workspace/executeCommand", { command = command, arguments = { argument } })
  end)
end

M.diacritize = on_marks("shakkil.server.diacritize")
M.strip = on_marks("shakkil.server.strip")

M.translate = with_client(function(client, arguments)
  local at = cursor(client)
  local ranges = arguments.range > 0 and selected(client, arguments)
    or { { start = at.position, ["end"] = at.position } }
  local range = { start = ranges[1].start, ["end"] = ranges[#ranges]["end"] }
  request(client, "shakkil/translate", { textDocument = at.textDocument, range = range }, function(translation)
    if not translation then
      return say("there is no Arabic here")
    end
    local text = translation.text .. (translation.unsure and "\n\nThis translation is unsure." or "")
    vim.lsp.util.open_floating_preview(vim.split(text, "\n"), "text", { focus_id = "shakkil", max_width = 80 })
  end)
end)

M.next = with_client(function(client, arguments)
  local params, buffer = vim.tbl_extend("error", cursor(client), { backwards = arguments.bang }), vim.fn.bufnr()
  request(client, "shakkil/nextFinding", params, function(range)
    if not range then
      say("no findings")
    elseif buffer == vim.fn.bufnr() then
      vim.lsp.util.show_document({ uri = params.textDocument.uri, range = range }, client.offset_encoding)
    end
  end)
end)

M.on_type = with_client(function(client)
  if not vim.lsp.on_type_formatting then
    return say("diacritizing as you type needs Neovim 0.12", vim.log.levels.ERROR)
  end
  local on = not shakkil.marks_as_typed(client)
  client.settings = vim.tbl_deep_extend("force", client.settings, { shakkil = { diacritizeOnType = on } })
  client:notify("workspace/didChangeConfiguration", { settings = client.settings })
  shakkil.follow_on_type(client)
  say("diacritizing as you type is " .. (on and "on" or "off"))
end)

return M
