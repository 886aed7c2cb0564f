//! Findings as SARIF 2.1.0, for code-scanning services.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use shakkil_engine::Code;

use super::report::Row;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log<'a>(rows: impl Iterator<Item = Row<'a>>) -> Value {
    let mut codes = BTreeSet::new();
    let results: Vec<_> = rows.inspect(|row| codes.extend([row.code])).map(|row| result(&row)).collect();
    let rules: Vec<_> = codes.into_iter().map(|code| json!({ "id": code })).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "Shakkil", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn result(row: &Row<'_>) -> Value {
    let file = json!({ "uri": uri(&row.path) });
    let region = json!({ "startLine": row.line, "startColumn": row.column, "endLine": row.end.line, "endColumn": row.end.column });
    // Replacing the region would lose any markup inside the word, and would break an archive.
    let is_bare = (row.part, row.end.line, row.end.column) == (None, row.line, row.column + row.word.chars().count());
    let fixes = row.suggestions.iter().filter(|_| is_bare).map(|text| {
        let replacement = json!({ "deletedRegion": region, "insertedContent": { "text": text } });
        json!({ "artifactChanges": [{ "artifactLocation": file, "replacements": [replacement] }] })
    });
    let mut location = json!({ "physicalLocation": { "artifactLocation": file, "region": region } });
    if let Some(part) = row.part {
        location["logicalLocations"] = json!([{ "name": part }]);
    }
    json!({
        "ruleId": row.code,
        "level": if row.code == Code::LowConfidence { "note" } else { "warning" },
        "message": { "text": row.message },
        "locations": [location],
        "fixes": fixes.collect::<Vec<_>>(),
        "properties": { "word": row.word, "suggestions": row.suggestions },
    })
}

fn uri(path: &str) -> String {
    let steps = path.replace(std::path::MAIN_SEPARATOR, "/");
    let steps = utf8_percent_encode(&steps, ESCAPED).to_string();
    if Path::new(path).is_absolute() { format!("file:///{}", steps.trim_start_matches('/')) } else { steps }
}
