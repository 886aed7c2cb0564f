if vim.g.loaded_shakkil then
  return
end
vim.g.loaded_shakkil = true

---@param name string
---@param action string A function of `shakkil.commands`
---@param options vim.api.keyset.user_command
local function command(name, action, options)
  vim.api.nvim_create_user_command(name, function(arguments)
    require("shakkil.commands")[action](arguments)
  end, options)
end

---@return string[]
local function word()
  return { "word" }
end

command("ShakkilDiacritize", "diacritize", { range = true, nargs = "?", complete = word, desc = "Add marks" })
command("ShakkilStrip", "strip", { range = true, nargs = "?", complete = word, desc = "Remove marks" })
command("ShakkilTranslate", "translate", { range = true, desc = "Show the sentence or selection in English" })
command("ShakkilNext", "next", { bang = true, desc = "Go to the next finding, or with ! to the one before" })
command("ShakkilOnType", "on_type", { desc = "Turn diacritizing as you type on or off" })

-- An `on_attach` in the server's configuration would give way to the user's own.
vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("shakkil", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "shakkil" then
      require("shakkil").attach(client, event.buf)
    end
  end,
})
