//! The page as one HTML file.

use anyhow::Result;

/// The modules that every host uses, each after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("page/dom.js"),
    include_str!("page/labels.js"),
    include_str!("page/passage.js"),
    include_str!("page/sheet.js"),
    include_str!("page/card.js"),
    include_str!("page/page.js"),
];

/// The page, started by the module `host`, with `data` for it as JSON.
///
/// The modules are joined into one, less their imports: so an import takes one line, and top-level names are unique.
pub fn page(host: &str, data: &impl serde::Serialize) -> Result<String> {
    let lines = MODULES.into_iter().chain([host]).flat_map(str::lines);
    let script = lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
    let style = include_str!("page/page.css");
    // With no `<`, nothing in a manuscript can end the element.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    let nonce = secret()?;
    Ok(format!(
        r#"<!doctype html>
<html lang="ar" dir="rtl">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>Shakkil</title>
<style nonce="{nonce}">{style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{data}</script>
<script type="module" nonce="{nonce}">{script}</script>
</body>
</html>
"#
    ))
}

/// 128 random bits, in hexadecimal.
pub fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}
