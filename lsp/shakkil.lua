local shakkil = require("shakkil")

---@type vim.lsp.Config
return {
  cmd = { shakkil.program(), "lsp" },
  filetypes = {
    "shakkil",
    "text",
    "markdown",
    "quarto",
    "rmd",
    "html",
    "xhtml",
    "tex",
    "plaintex",
    "srt",
    "vtt",
    "ssa",
  },
  root_markers = { "shakkil.toml", ".git" },
  handlers = {
    ["shakkil/status"] = shakkil.on_status,
    ["workspace/applyEdit"] = shakkil.on_edit,
  },
}
