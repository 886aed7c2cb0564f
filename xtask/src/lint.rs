//! `cargo xtask lint`.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::steps::Steps;
use crate::tools::{self, NEOVIM, NPM, Tool};
use crate::torch;

const STYLUA: Tool = Tool { program: "stylua", oldest: [2, 0], package: "stylua=2.5" };
const LUA_LS: Tool = Tool { program: "lua-language-server", oldest: [3, 15], package: "lua-language-server=3.17" };
const SHELLCHECK: Tool = Tool { program: "shellcheck", oldest: [0, 9], package: "shellcheck" };
const ACTIONLINT: Tool = Tool { program: "actionlint", oldest: [1, 7], package: "actionlint=1.7" };
const FROM_PIP: [&str; 4] = ["ruff==0.17.8", "mypy==2.5.0", "vim-vint==0.3.21", "setuptools<80"];

pub fn run() -> Result<()> {
    let (sh, mut steps) = (tools::shell()?, Steps::default());
    let tracked = |pattern: &str| -> Result<Vec<String>> {
        Ok(cmd!(sh, "git ls-files -- {pattern}").quiet().read()?.lines().map(String::from).collect())
    };

    steps.check("rustfmt", cmd!(sh, "cargo fmt --all --check").run());
    let without = torch::provide_or_exclude(&sh, &mut steps);
    steps
        .check("clippy", cmd!(sh, "cargo clippy --locked --workspace {without...} --all-targets -- -D warnings").run());

    let (lua, python, vim, scripts) = (&tracked("*.lua")?, &tracked("*.py")?, tracked("*.vim")?, tracked("*.sh")?);
    let node = || tools::node_modules(&sh);
    let pip = || tools::prepend(&sh, "PATH", &tools::venv("linters", &FROM_PIP)?);
    let mut lint = |name: &str, provided: Result<()>, run: &dyn Fn() -> Result<()>| {
        if steps.need(name, provided).is_some() {
            steps.check(name, run());
        }
    };
    lint("prettier, tsc and eslint", node(), &|| Ok(cmd!(sh, "{NPM} run lint").run()?));
    lint("stylua", STYLUA.provide(&sh), &|| Ok(cmd!(sh, "stylua --check {lua...}").run()?));
    lint("Lua's types", LUA_LS.provide(&sh).and_then(|()| NEOVIM.provide(&sh)), &|| lua_types(&sh));
    lint("vint", pip(), &|| Ok(cmd!(sh, "vint --style-problem").args(&vim).run()?));
    if !python.is_empty() {
        lint("ruff and mypy", pip(), &|| {
            cmd!(sh, "ruff check --no-cache --line-length 120 {python...}").run()?;
            cmd!(sh, "ruff format --no-cache --line-length 120 --check {python...}").run()?;
            Ok(cmd!(sh, "mypy --cache-dir target/mypy --strict --ignore-missing-imports {python...}").run()?)
        });
    }
    lint("shellcheck", SHELLCHECK.provide(&sh), &|| Ok(cmd!(sh, "shellcheck .ci/run").args(&scripts).run()?));
    lint("actionlint", ACTIONLINT.provide(&sh), &|| Ok(cmd!(sh, "actionlint").run()?));
    steps.finish()
}

/// Checks against the types in Neovim's own runtime files.
fn lua_types(sh: &Shell) -> Result<()> {
    let ask = "lua io.write(vim.env.VIMRUNTIME)";
    let runtime = cmd!(sh, "nvim --clean --headless -c {ask} -c quit").quiet().read()?;
    ensure!(!runtime.is_empty(), "Neovim did not name its runtime folder");
    let logs = sh.create_temp_dir()?;
    let (logs, repository) = (logs.path(), tools::root());
    let check = cmd!(sh, "lua-language-server --check {repository} --checklevel=Warning --logpath={logs}");
    Ok(check.env("VIMRUNTIME", runtime).run()?)
}
