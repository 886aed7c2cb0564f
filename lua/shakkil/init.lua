-- What ties the server to Neovim's own client.
local M = {}

---@class shakkil.Status
---@field device string?
---@field error string?
---@field document { uri: string, version: integer, arabic: boolean, findings: integer, analysing: boolean }?

---The server built in this checkout if there is one, since it matches the plugin, or else the one on PATH.
---@return string
function M.program()
  local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")
  local built = vim.fn.exepath(vim.fs.joinpath(root, "target", "release", "shakkil"))
  return built ~= "" and built or "shakkil"
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = "shakkil", bufnr = buffer })[1]
end

---@param uri string
---@param client_id integer
---@return integer?
local function buffer_of(uri, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    if vim.uri_from_bufnr(buffer) == uri then
      return buffer
    end
  end
end

---@param status shakkil.Status
---@param context lsp.HandlerContext
function M.on_status(_, status, context)
  local buffer = status.document and buffer_of(status.document.uri, context.client_id)
  if buffer then
    vim.b[buffer].shakkil_status = status
    vim.cmd.redrawstatus()
  end
end

---Neovim's own handler applies an edit for version 0 to any later text, and reports skipped edits as applied.
---@param problem lsp.ResponseError?
---@param params lsp.ApplyWorkspaceEditParams
---@param context lsp.HandlerContext
---@return lsp.ApplyWorkspaceEditResult
function M.on_edit(problem, params, context)
  local document = params.edit.documentChanges[1].textDocument
  local buffer = buffer_of(document.uri, context.client_id)
  ---@diagnostic disable-next-line: invisible
  if not buffer or vim.lsp.util.buf_versions[buffer] ~= document.version then
    return { applied = false, failureReason = "The document changed meanwhile, so nothing was done." }
  end
  return vim.lsp.handlers["workspace/applyEdit"](problem, params, context)
end

---For 'statusline': the device and the count of findings, or nothing in a buffer without Arabic.
---@return string
function M.statusline()
  ---@type shakkil.Status?
  local status = M.client(0) and vim.b.shakkil_status
  local document = status and status.document
  if not (status and document and document.arabic) then
    return ""
  end
  if type(status.error) == "string" then
    return "Shakkil failed"
  end
  local device = type(status.device) == "string" and status.device .. " " or ""
  return ("Shakkil %s%d%s"):format(device, document.findings, document.analysing and "…" or "")
end

---@param client vim.lsp.Client
---@return boolean
function M.marks_as_typed(client)
  return vim.tbl_get(client.settings, "shakkil", "diacritizeOnType") == true
end

---Has Neovim ask for on-type formatting, which it does from 0.12, while the setting is on.
---@param client vim.lsp.Client
function M.follow_on_type(client)
  if vim.lsp.on_type_formatting then
    vim.lsp.on_type_formatting.enable(M.marks_as_typed(client), { client_id = client.id })
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  M.follow_on_type(client)
  local group = vim.api.nvim_create_augroup("shakkil.focus." .. buffer, {})
  vim.api.nvim_create_autocmd("WinScrolled", {
    group = group,
    buffer = buffer,
    desc = "Centre Shakkil's analysis and diagnostics on the cursor",
    callback = function()
      if client.attached_buffers[vim.api.nvim_get_current_buf()] and M.statusline() ~= "" then
        ---@diagnostic disable-next-line: param-type-mismatch
        client:notify("shakkil/focus", vim.lsp.util.make_position_params(0, client.offset_encoding))
      end
    end,
  })
end

return M
