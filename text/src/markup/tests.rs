use super::Format::{Html, Latex, Markdown, Plain, Subtitles};
use super::*;
use crate::edit::{Edit, apply};

/// `_` in `expected` stands for what is hidden. Every line end, and a byte order mark, must give the same.
#[track_caller]
fn check(format: Format, source: &str, expected: &[&str]) {
    for source in [source.into(), source.replace('\n', "\r\n"), source.replace('\n', "\r"), format!("\u{feff}{source}")]
    {
        let found = passages(format, &source);
        let texts: Vec<_> = found.iter().map(|passage| passage.text.replace(HIDDEN, "_")).collect();
        assert_eq!(texts, expected, "{source:?}");
    }
}

/// The source with `word`, in its first passage, replaced by `new`.
fn replaced(format: Format, source: &str, word: &str, new: &str) -> String {
    let passage = &passages(format, source)[0];
    let start = passage.text.find(word).unwrap();
    apply(source, &passage.source_edits(&[Edit { span: start..start + word.len(), text: new.into() }]))
}

#[test]
fn plain_text_is_read_line_by_line() {
    check(Plain, "جاء زيد\n\n  \n `ذهب` <b>عمرو</b> \n", &["جاء زيد", " `ذهب` <b>عمرو</b> "]);
}

#[test]
fn addresses_with_arabic_are_hidden() {
    check(Plain, "انظر (https://ar.example.org/wiki/مصر_(بلد))، ثم عد", &["انظر (_)، ثم عد"]);
    check(Plain, "زر www.مثال.مصر أو example.org/كتاب.", &["زر _ أو _."]);
    check(Plain, "راسل سامي@مثال.مصر وsami@example.org", &["راسل _ وsami@example.org"]);
    check(Plain, "نعم/لا في 1.5/يوم @سامي https://example.org", &["نعم/لا في 1.5/يوم @سامي https://example.org"]);
}

#[test]
fn markdown_joins_wrapped_lines_and_split_words() {
    check(
        Markdown,
        "# باب {#أول}\n\n> ذهب ال**و**لد\n>   إلى \\* &amp;\n\n- نعم\n- [x] لا\n",
        &["باب", "ذهب الولد إلى * &", "نعم", "لا"],
    );
    check(Markdown, "| اسم | بلد |\n|---|---|\n| زيد | مصر |", &["اسم", "بلد", "زيد", "مصر"]);
}

#[test]
fn markdown_hides_code_maths_and_targets() {
    check(
        Markdown,
        "---\ntitle: كتاب\n---\nاكتب `اطبع` و`x` ثم $س^2$\n\n```\nكود\n```\n\n    كود\n",
        &["اكتب _ وx ثم _"],
    );
    check(Markdown, "[نص](/مسار \"عنوان\") [اسم][مرجع] [مرجع] [قوس] [[صفحة]]\n\n[مرجع]: /مسار", &["نص اسم _ [قوس] _"]);
    check(Markdown, "قال[^أولى] ثم[^ثانية] سكت\n\n[^أولى]: حاشية", &["قال ثم سكت", "حاشية"]);
    check(Markdown, "عجبا![^أولى] نعم", &["عجبا! نعم"]);
    check(Markdown, "<div title='وصف'>نص</div>\n\nثم <code>كود</code> <!-- تعليق -->بعد", &["نص", "ثم _ بعد"]);
}

#[test]
fn markdown_keeps_prose_that_looks_like_markup() {
    check(Markdown, "من $5 إلى$10", &["من $5 إلى$10"]);
    check(Markdown, "---\n\nفقرة\n\n---\n", &["فقرة"]);
}

#[test]
fn html_reads_blocks() {
    check(
        Html,
        "<!DOCTYPE html><title>عنوان</title><P title=\"أ > ب\">ذهب\n  ال<b>و</b>لد<br>إلى&nbsp;&#1576;يت<p>3 < 4 & 5<br>\n<br>ثم",
        &["عنوان", "ذهب الولد إلى\u{a0}بيت", "3 < 4 & 5", "ثم"],
    );
}

#[test]
fn html_hides_code_and_maths() {
    check(Html, "<script>a<b; '<p>نص'</SCRIPT><style/><pre><b>كود</b></pre><!-- <p>لا -->نعم", &["نعم"]);
    check(
        Html,
        "<p>في <code>س<code>ص</code>ع</code> و<math><mi>س</mi></math> و\\(ص\\) <code>كود<p>بعد",
        &["في _ و_ و_ _", "بعد"],
    );
}

#[test]
fn latex_reads_paragraphs_headings_notes_and_cells() {
    check(
        Latex,
        "\\section*{باب}\\label{باب}\nذهب ال\\textbf{و}{\\color{red}ل}% تعليق\n  د~إلى\nبيت\\footnote{حاشية} 5\\%\n\n\\بيت{صدر}{عجز}",
        &["باب", "ذهب الولد إلى بيت (حاشية) 5%", "صدر عجز"],
    );
    check(
        Latex,
        "\\begin{tabular}{|r|r|}\nاسم & بلد \\\\[2pt]\nزيد & مصر\n\\end{tabular}",
        &["اسم", "بلد", "زيد", "مصر"],
    );
}

#[test]
fn latex_reads_a_short_title_apart() {
    check(Latex, "\\section[موجز]{باب}\nنص", &["موجز", "باب", "نص"]);
}

#[test]
fn latex_hides_code_maths_and_keys() {
    check(Latex, "في $س \\text{أو $ص$}$ و\\[ع\\] و\\verb|{كود| و\\cite[ص 3]{مرجع}", &["في _ و_ و_ و_"]);
    check(Latex, "\\href{http://x.org/%D9}{رابط} \\includegraphics[width=2cm]{صورة}", &["رابط"]);
    check(Latex, "\\newcommand{\\اسم}[1]{كود}\\begin{align*}س\n\nص\\end{align*}نص $مفتوح\n\nبعد", &["نص _", "بعد"]);
}

#[test]
fn a_cue_is_one_passage() {
    let srt =
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>ذهب</i> الولد\nإلى {البيت}\n2\n00:00:03,000 --> 00:00:04,000\n5\n";
    check(Subtitles, srt, &["ذهب الولد إلى {البيت}", "5"]);
    check(Subtitles, "WEBVTT\n\nNOTE ملاحظة\n\nأول\n00:01.000 --> 00:02.000\n<v سامي>نعم &amp; لا", &["نعم & لا"]);
    check(Subtitles, "0:00:01.000,0:00:02.000\nنعم", &["نعم"]);
    check(Subtitles, "Title: فلم\nDialogue: 0,0:00:01.00,0:00:02.00,نمط,سامي,0,0,0,,{تعليق}نعم,\\Nلا", &["نعم, لا"]);
}

#[test]
fn edits_leave_markup_where_it_is() {
    assert_eq!(replaced(Markdown, "ثم ك**تَ**ب", "كتَب", "كُتِبَ"), "ثم كُ**تِ**بَ");
    assert_eq!(replaced(Html, "<b>ا</b>لى", "الى", "إِلَى"), "<b>إِ</b>لَى");
    assert_eq!(replaced(Html, "&#1605;&#1614;ن", "مَن", "مِنْ"), "&#1605;&#1616;نْ");
}

#[test]
fn offsets_inside_markup_have_no_place_in_the_text() {
    let passage = &passages(Html, "<p>من <i>هو</i>")[0];
    assert_eq!([2, 3, 9, 11, 15, 16].map(|at| passage.from_source(at)), [None, Some(0), None, Some(5), Some(9), None]);
    assert_eq!(passage.to_source(5..9), 11..15);
}
