-- Usage: nvim --clean -n --headless -l scenarios.lua SCENARIO REPOSITORY SERVER
-- Each scenario types into a second Neovim, whose main loop runs as it does for a user.
local scenario, repository, server = arg[1], arg[2], arg[3]

local setup = ("lua vim.opt.runtimepath:prepend(%q)"):format(repository)
local nvim = vim.fn.jobstart(
  { vim.v.progpath, "--clean", "-n", "--headless", "--embed", "--cmd", setup },
  { rpc = true }
)

---@param code string
---@return any
local function lua(code, ...)
  return vim.rpcrequest(nvim, "nvim_exec_lua", code, { ... })
end

---@param keys string
local function press(keys)
  vim.rpcrequest(nvim, "nvim_input", keys)
end

---Waits until the Lua `expression` is `wanted`, or else until it is anything true.
---@param expression string
---@param wanted any?
---@return any
local function await(expression, wanted)
  local value
  local came = vim.wait(60000, function()
    local mode = vim.rpcrequest(nvim, "nvim_get_mode") --[[@as { blocking: boolean }]]
    if mode.blocking then
      return false
    end
    value = lua("return " .. expression)
    if wanted == nil then
      return value and value ~= vim.NIL
    end
    return vim.deep_equal(value, wanted)
  end, 10)
  if not came then
    press("<C-c>")
    error(("%s is %s\n%s"):format(expression, vim.inspect(value), lua("return vim.fn.execute('messages')")))
  end
  return value
end

---@param number integer
---@param wanted string
local function await_line(number, wanted)
  await(("vim.fn.getline(%d)"):format(number), wanted)
end

---@return string
local function await_float()
  local window = await("vim.b.lsp_floating_preview")
  return table.concat(lua("return vim.api.nvim_buf_get_lines(vim.fn.winbufnr(...), 0, -1, true)", window), "\n")
end

---Chooses the code action whose title starts with `title`.
---@param title string
local function choose(title)
  lua(
    [[local title = ...
    vim.ui.select = function(items, _, pick)
      pick(vim.iter(items):find(function(item) return vim.startswith(item.action.title, title) end))
    end]],
    title
  )
end

---@param name string
---@param lines string[]
local function open(name, lines)
  vim.fn.writefile(lines, name)
  lua("assert(vim.lsp.config.shakkil.cmd[2] == 'lsp'); vim.lsp.config('shakkil', { cmd = { ..., 'lsp' } })", server)
  lua("vim.lsp.enable('shakkil'); vim.cmd.edit(...)", name)
  await("vim.b.shakkil_status")
end

local BARE, MARKED =
  "ذهب الولد إلى المدرسة.", "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ."
local scenarios = {}

function scenarios.the_main_job()
  open("chapter.md", { "# فصل", "", BARE, "", "جَلَسَ الْوَلَدُ فِي الْبَيْتُ.", "", "" })
  await("vim.iter(vim.diagnostic.get(0, { lnum = 4 })):any(function(found) return found.code == 'suspect-mark' end)")

  press("Giفي البَيت<C-x><C-o>")
  await("vim.fn.pumvisible()", 1)
  press("<C-y><Esc>")
  await_line(7, "في الْبَيْتِ")

  choose("Diacritize selection")
  press("3G0wveegra")
  await_line(3, "ذهب الْوَلَدُ إِلَى المدرسة.")
  press("<Esc>u")
  await_line(3, BARE)

  press("3G0K")
  local hover = await_float()
  assert(hover:find("ذَهَبَ") and hover:find("school") and not vim.fn.strtrans(hover):find("<20"), hover)
end

function scenarios.selections()
  open("one.txt", { MARKED, MARKED })
  choose("Remove marks from selection")
  press("vegra")
  await_line(1, "ذهب الْوَلَدُ إِلَى الْمَدْرَسَةِ.")
  press("<Esc>0wve:ShakkilStrip<CR>")
  await_line(1, "ذهب الولد إِلَى الْمَدْرَسَةِ.")
  press("2GV:ShakkilStrip<CR>")
  await_line(2, BARE)
  press("gg0<C-v>jll:ShakkilDiacritize<CR>")
  await("vim.fn.getline(1, 2)", {
    "ذَهَبَ الولد إِلَى الْمَدْرَسَةِ.",
    "ذَهَبَ الولد إلى المدرسة.",
  })
end

function scenarios.commands()
  open("one.ar.txt", { BARE, "قَُلْ" })
  await("require('shakkil').statusline():match('^Shakkil %a+ [1-9]$')")
  press("w:ShakkilDiacritize word<CR>")
  await_line(1, "ذهب الْوَلَدُ إلى المدرسة.")
  press(":ShakkilDiacritize<CR>")
  await_line(1, MARKED)
  press(":ShakkilTranslate<CR>")
  assert(await_float():find("school"))
  press(":ShakkilNext<CR>")
  await("vim.fn.line('.')", 2)
  choose("Ignore")
  press("gra")
  await("#vim.diagnostic.get(0)", 0)
  assert(vim.fn.filereadable("shakkil.toml") == 1)
end

function scenarios.marks_as_typed()
  open("one.txt", { "" })
  if not vim.lsp.on_type_formatting then
    return io.stderr:write("skipped: marks_as_typed: Neovim is older than 0.12\n")
  end
  press(":ShakkilOnType<CR>iذهب ")
  await("vim.fn.getline(1):find('^ذَ.* $')")
  press("الولد ")
  await("vim.fn.getline(1):find('الْوَ.* $')")
  press("إلى ")
  await("vim.fn.getline(1):find('إِلَى $')")
  press("المدرسة.")
  await_line(1, MARKED)
end

function scenarios.a_stale_edit_is_refused()
  open("one.txt", { BARE })
  -- Neovim holds a change back for a moment, so the server may hear of it only after it has sent its edit.
  lua("vim.cmd.ShakkilDiacritize(); vim.api.nvim_buf_set_text(0, 0, 0, 0, 0, { 'ثم ' })")
  await("vim.fn.execute('messages'):find('changed meanwhile')")
  await_line(1, "ثم " .. BARE)
end

function scenarios.manuscript_syntax()
  open("one.shakkil", { "# باب", "// ملاحظة", "صدر * عجز", "نثر" })
  await("vim.bo.filetype", "shakkil")
  for line, group in ipairs({ "shakkilHeading", "shakkilNote", "shakkilVerse", "" }) do
    await(("vim.fn.synIDattr(vim.fn.synID(%d, 1, 0), 'name')"):format(line), group)
  end
end

function scenarios.health_and_help()
  open("one.txt", { BARE })
  lua("vim.cmd.checkhealth('shakkil')")
  await("vim.fn.search('cpu', 'nw') > 0")
  local report = table.concat(lua("return vim.fn.getline(1, '$')"), "\n")
  assert(report:find("OK The server is") and not report:find("ERROR") and not report:find("WARNING"), report)

  vim.fn.mkdir("doc")
  vim.fn.writefile(vim.fn.readfile(repository .. "/doc/shakkil.txt"), "doc/shakkil.txt")
  vim.cmd.helptags("doc")
  local tags = table.concat(vim.fn.readfile("doc/tags"), "\n")
  for _, command in ipairs(lua("return vim.fn.getcompletion('Shakkil', 'command')")) do
    assert(tags:find(":" .. command .. "\t"), command .. " has no help")
  end
end

local passed, problem = pcall(scenarios[scenario])
vim.fn.jobstop(nvim)
vim.fn.jobwait({ nvim }, 5000)
assert(passed, problem)
