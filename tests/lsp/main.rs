//! The language server, through its protocol, with the shipped models.

mod client;
#[path = "../common/mod.rs"]
mod common;
mod diagnostics;
mod editor;
mod edits;
mod life;
mod on_type;
mod readings;
mod soak;

/// Bare prose.
const PROSE: &str = "ذهب الولد إلى المدرسة في الصباح.\nقرأت البنت كتابا عن تاريخ المدينة، ثم كتبت رسالة إلى أمها.\n";

/// `count` lines, no two alike.
fn lines(count: usize) -> String {
    (0..count).map(|number| format!("قرأ الطالب الصفحة {number} من الكتاب ثم خرج.\n")).collect()
}
