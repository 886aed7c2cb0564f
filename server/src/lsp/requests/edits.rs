//! Edits in the protocol's terms.

use shakkil_text::Edit;
use tower_lsp_server::ls_types::*;

use crate::lsp::document::{Snapshot, Text};
use crate::lsp::transport::UNREADABLE_BYTE;

pub fn text_edits(text: &Text, edits: Vec<Edit>) -> Vec<TextEdit> {
    edits.into_iter().map(|edit| TextEdit { range: text.range(edit.span), new_text: edit.text }).collect()
}

/// One step to undo, which the editor refuses for any other version of the document.
pub fn workspace_edit(snapshot: &Snapshot, edits: Vec<Edit>) -> WorkspaceEdit {
    let text_document = OptionalVersionedTextDocumentIdentifier::new(snapshot.uri.clone(), snapshot.version);
    let edits = text_edits(&snapshot.text, edits).into_iter().map(OneOf::Left).collect();
    let changes = DocumentChanges::Edits(vec![TextDocumentEdit { text_document, edits }]);
    WorkspaceEdit { document_changes: Some(changes), ..Default::default() }
}

/// The same change as one edit for each line, since no editor takes a book letter by letter.
pub fn by_line(text: &Text, edits: Vec<Edit>) -> Vec<Edit> {
    let (Some(first), Some(last)) = (edits.first(), edits.last()) else { return edits };
    let (origin, source) = (first.span.start, text.slice(first.span.start..last.span.end));
    let mut joined: Vec<Edit> = Vec::new();
    for edit in edits {
        let between = |last: &Edit| &source[last.span.end - origin..edit.span.start - origin];
        // A stand-in for something unreadable must not be written back.
        let joins = |last: &&mut Edit| !between(last).contains(['\n', '\r', UNREADABLE_BYTE, '\u{fffd}']);
        match joined.last_mut().filter(joins) {
            Some(last) => {
                last.text.extend([between(last), &edit.text]);
                last.span.end = edit.span.end;
            }
            None => joined.push(edit),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use shakkil_text::edit::{apply, removals};

    use super::*;
    use crate::lsp::document::Encoding;

    #[test]
    fn joined_edits_stop_at_line_ends_and_stand_ins() {
        let source = "كَتَبَ الْوَلَدُ\r\nدَرْسَهُ \u{fffd} هُنَا";
        let joined = by_line(&Text::new(source, Encoding::Utf16), removals(source));
        assert_eq!(joined.iter().map(|edit| edit.text.as_str()).collect::<Vec<_>>(), ["تب الولد", "رسه", "ن"]);
        assert_eq!(apply(source, &joined), shakkil_text::strip(source));
    }
}
