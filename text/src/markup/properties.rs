//! Seeded fuzzing of every mask. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::edit::{Edit, apply, removals};
use crate::mark::strip;

const PROSE: &str =
    "كتب,الولد,و,في,x,5,., , ,\t,\n,\n,\n\n,\n\n,\r\n,\r,  ,😀,\u{feff},\u{a0},\0,http://,a.org/,@,www.";

fn syntax(format: Format) -> &'static str {
    match format {
        Format::Plain => "(,),:,/",
        Format::Markdown => {
            "*,**,_,`,```\n,~~,$,$$,[,],(,),![,[في],[في]: x\n,[^و],[^و]: ,[[,]],|,|-|-|\n,# ,{#,},> ,- ,\n- ,1. ,    ,\
             ---\n,a: b\n,===\n,\\,<,>,<b>,<code>,</code>,<pre>,</pre>,<div>,<!--,-->,&amp;,&#1603;,&,[ ] "
        }
        Format::Html => {
            "<,>,</,<p>,</p>,<p>,<b>,</b>,<br>,<a b=,\",',<code>,</code>,<pre>,</pre>,<script>,</script>,<!--,-->,\
             <![CDATA[,]]>,<?,/>,&amp;,&#1603;,&#10;,&,;,\\(,\\),$$"
        }
        Format::Latex => {
            "\\,\\\\,{,},{,},[,],=,$,$$,\\[,\\],%,&,~,\\%,\\textbf,\\bf ,\\footnote,\\section,\\label,\\cite,\\verb,|,\
             \\def,#,\\begin,\\end,{verbatim},{itemize},\\ldots,\\href,\\mintinline"
        }
        Format::Subtitles => {
            "\n0:01 --> 0:02\n,0:01,-->,\n1\n,<i>,<,>,<br>,{,{\\,},\\N,\\,&amp;,&,\nDialogue:;;;;;;;;;"
        }
    }
}

fn text(format: Format, most: usize) -> impl Strategy<Value = String> {
    let tokens = PROSE.split(',').chain(syntax(format).split(','));
    let tokens: Vec<_> = tokens.map(|token| token.replace(";;;;;;;;;", ",,,,,,,,,")).collect();
    let token = prop_oneof![30 => select(tokens), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(token, 0..most).prop_map(|tokens| strip(&tokens.concat()))
}

fn format() -> impl Strategy<Value = Format> {
    select(&[Format::Plain, Format::Markdown, Format::Markdown, Format::Html, Format::Latex, Format::Subtitles][..])
}

fn texts(passages: &[Passage]) -> Vec<String> {
    passages.iter().map(|passage| passage.text.clone()).collect()
}

/// A fatha after every letter.
fn marks(text: &str) -> Vec<Edit> {
    let ends = text.match_indices(|c| matches!(c, 'ب'..='غ' | 'ف'..='ي')).map(|(at, letter)| at + letter.len());
    ends.map(|end| Edit { span: end..end, text: "\u{64e}".into() }).collect()
}

fn edited(source: &str, passages: &[Passage], edits: fn(&str) -> Vec<Edit>) -> String {
    apply(source, &passages.iter().flat_map(|passage| passage.source_edits(&edits(&passage.text))).collect::<Vec<_>>())
}

fn config() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(2000) };
    proptest::test_runner::contextualize_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..config })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn marks_reach_the_source_and_change_no_mask((format, source) in format().prop_flat_map(|it| (Just(it), text(it, 40)))) {
        let bare = passages(format, &source);
        prop_assert!(bare.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        let marked = edited(&source, &bare, marks);
        let again = passages(format, &marked);
        let expected: Vec<_> = bare.iter().map(|passage| apply(&passage.text, &marks(&passage.text))).collect();
        prop_assert_eq!(texts(&again), expected);
        prop_assert_eq!(edited(&marked, &again, removals), source);
    }

    #[test]
    fn offsets_map_both_ways((format, source) in format().prop_flat_map(|it| (Just(it), text(it, 40)))) {
        for passage in passages(format, &source) {
            prop_assert!(!passage.text.contains(['\n', '\r']));
            for (at, letter) in passage.text.match_indices(is_arabic) {
                let span = passage.to_source(at..at + letter.len());
                prop_assert!(&source[span.clone()] == letter || source[span.clone()].starts_with('&'));
                prop_assert_eq!(passage.from_source(span.end), Some(at + letter.len()));
            }
        }
    }

    #[test]
    fn masking_around_an_edit_equals_masking_all(
        (format, mut source, edits) in format().prop_flat_map(|it| {
            (Just(it), text(it, 120), prop::collection::vec((any::<Index>(), 0..8_usize, text(it, 3)), 1..5))
        })
    ) {
        let (mut mask, mut kept) = Mask::new(format, &source);
        for (at, length, inserted) in edits {
            let start = source.floor_char_boundary(at.index(source.len() + 1));
            let removed = start..source.floor_char_boundary(start + length);
            source.replace_range(removed.clone(), &inserted);
            let Change { old, new, passages: fresh } = mask.edit(removed, inserted.len(), |range| source[range].into());
            let [from, to] = [old.start, old.end].map(|end| kept.partition_point(|passage| passage.span.start < end));
            for Passage { span, .. } in &mut kept[to..] {
                *span = span.start + new.end - old.end..span.end + new.end - old.end;
            }
            kept.splice(from..to, fresh);
            prop_assert_eq!(&kept, &passages(format, &source), "{:?}", source);
        }
    }
}

#[test]
fn an_edit_in_a_long_document_reads_little_of_it() {
    for (format, block) in [
        (Format::Plain, "ذهب الولد\n"),
        (Format::Markdown, "ذهب *الولد*\n\n"),
        (Format::Markdown, "- ذهب الولد\n"),
        (Format::Html, "<p>ذهب الولد</p>"),
        (Format::Latex, "ذهب الولد\n\n"),
        (Format::Subtitles, "1\n0:01 --> 0:02\nذهب الولد\n\n"),
    ] {
        let mut source = block.repeat(1000);
        let (mut mask, _) = Mask::new(format, &source);
        let at = 500 * block.len() + block.find('ه').unwrap();
        source.insert(at, '\u{64e}');
        let read = std::cell::Cell::new(0);
        mask.edit(at..at, 2, |range| {
            read.set(read.get() + range.len());
            source[range].into()
        });
        assert!(read.get() < 8 * block.len(), "{format:?} read {} bytes", read.get());
    }
}
