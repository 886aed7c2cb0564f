-- `:checkhealth shakkil`
local M = {}

local DOCTOR_MILLISECONDS = 60000

---@param command string[] The server's
local function check_program(command)
  if vim.fn.executable(command[1]) == 0 then
    return vim.health.error(command[1] .. " was not found", {
      "Run `cargo build --release` in the plugin's folder, or put shakkil on PATH.",
    })
  end
  vim.health.ok("The server is " .. vim.fn.exepath(command[1]))
  -- `doctor` takes the server's options.
  local doctor = { command[1], "doctor" }
  vim.list_extend(
    doctor,
    vim.tbl_filter(function(argument)
      return argument ~= "--stdio"
    end, vim.list_slice(command, 3))
  )
  local result = vim.system(doctor, { text = true }):wait(DOCTOR_MILLISECONDS)
  local report = result.code == 0 and vim.health.info or vim.health.error
  report(vim.trim(result.stdout .. result.stderr))
end

function M.check()
  vim.health.start("Shakkil")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local command = vim.lsp.config.shakkil.cmd
  if type(command) == "table" then
    check_program(command)
  end
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("shakkil") then
    vim.health.warn("The server is not enabled", { 'Add vim.lsp.enable("shakkil") to your configuration.' })
  end
  if not vim.lsp.on_type_formatting then
    vim.health.info("Diacritizing as you type needs Neovim 0.12")
  end
  if not vim.o.delcombine then
    vim.health.info("With 'delcombine', x and <BS> delete a mark without its letter")
  end
  if vim.o.arabicshape then
    vim.health.info("If your terminal joins Arabic letters itself, set 'noarabicshape'")
  end
end

return M
