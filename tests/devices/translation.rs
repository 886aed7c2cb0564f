//! What translations and glosses promise, with the shipped models.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use shakkil_engine::{Device, Engine, Error, Options, Translation};

use crate::common;

fn engine(threads: usize) -> Engine {
    Engine::new(&Options { device: Some(Device::Cpu), threads: NonZeroUsize::new(threads), ..Options::default() })
        .unwrap()
}

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine(1));

fn translate(passage: &str) -> Translation {
    ENGINE.translate(&[passage]).unwrap().remove(0)
}

#[test]
fn a_line_has_one_translation_in_any_batch_and_on_any_threads() {
    let lines = [
        "شرب الطفل الماء.",
        "فتحت البنت الباب.",
        "",
        "سافر أخي إلى مصر. ثم عاد بعد 12 يوما.",
        "قرأ المعلم الكتاب.",
        "أعلنت الحكومة أمس خطة جديدة لبناء المدارس في القرى البعيدة.",
    ];
    let together = engine(2).translate(&lines).unwrap();
    assert_eq!(together, lines.map(translate));
    assert!(together[0].text.contains("water") && together[2].text.is_empty() && together[3].text.contains("Egypt"));
}

#[test]
fn numbers_arrive_unchanged() {
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..8 {
        let [small, year, thousands] = [2..20, 1000..2100, 100..999].map(|range| rng.random_range(range));
        let numbers = [format!("{thousands},000"), small.to_string(), year.to_string(), format!("{small}.{thousands}")];
        let [people, towns, year, share] = &numbers;
        let english = translate(&format!("هاجر {people} شخص من {towns} مدن عام {year}، أي {share}% من السكان.")).text;
        let mut found: Vec<&str> = english.split(|c: char| !c.is_ascii_digit() && !",.".contains(c)).collect();
        found.iter_mut().for_each(|number| *number = number.trim_matches([',', '.']));
        assert!(numbers.iter().all(|number| found.contains(&&**number)), "{numbers:?}: {english}");
    }
    assert!(translate("ولد عام ١٩٨٧ ويزن ٧٢٫٥ كيلوغراما.").text.contains("72.5"));
}

#[test]
fn names_addresses_and_symbols_arrive_unchanged() {
    for kept in ["Zbigniew Brzeziński", "iPhone", "https://example.org/a_b?id=77&x=y", "Москва", "🙂", "</s>"]
    {
        let english = translate(&format!("كتب الصحفي عن {kept} في مقاله.")).text;
        assert!(english.contains(kept.trim_matches(['<', '/', '>'])) && english.contains("wrote"), "{english}");
    }
    assert_eq!(translate("Only English, 12.").text, "Only English, 12.");
}

#[test]
fn nonsense_is_unsure_and_does_not_loop() {
    assert!(!translate("أنا أحب أمي.").unsure);
    let nonsense = translate("غضغض خثبج ظقظق طثغض شغظث ضخضخ ثظغق جخحج قظطض.");
    let words: Vec<&str> = nonsense.text.split(' ').collect();
    let repeats = |phrase: &[&str]| words.windows(4).filter(|other| *other == phrase).count() > 1;
    assert!(nonsense.unsure && !words.windows(4).any(repeats), "{nonsense:?}");
}

#[test]
fn a_long_passage_is_translated_to_its_end_or_refused() {
    let english = translate(&format!("{}وأخيرا وصل إلى باريس", "ذهب الرجل إلى السوق واشترى خبزا، ".repeat(10))).text;
    assert!(english.contains("market") && english.contains("Paris"), "{english}");
    let foreign = format!("با{}", "پب".repeat(200));
    assert!(translate(&format!("قال {foreign}")).text.ends_with(&foreign));
    assert!(matches!(ENGINE.translate(&[&"ب".repeat(100_000)]), Err(Error::Limit(_))));
}

fn means(word: &str, meaning: &str) -> bool {
    let gloss = ENGINE.gloss(word).unwrap().unwrap_or_default();
    gloss.split(|c: char| !c.is_alphabetic()).any(|given| given == meaning)
}

#[test]
fn marks_decide_the_gloss_of_the_shared_cases() {
    for pair in common::cases("glosses.jsonl").chunks(2) {
        let field = |at: usize, name: &str| pair[at][name].as_str().unwrap();
        for own in [0, 1] {
            assert!(
                means(field(own, "word"), field(own, "meaning"))
                    && !means(field(own, "word"), field(1 - own, "meaning"))
            );
        }
    }
    assert_eq!(ENGINE.gloss("two words").unwrap(), None);
}

/// Model-labelled: two words that are spelled alike, each with its meaning.
const HOMOGRAPHS: &str = "\
    وَبِعِلْمِهِمْ knowledge وَبِعَلَمِهِمْ flag | لِلشِّعْرِ poetry لِلشَّعْرِ hair | مُدَرِّسَتُنَا teacher مَدْرَسَتُنَا school
    يَعْلَمُونَ know يُعَلِّمُونَ teach | دَرَسُوا study دَرَّسُوا teach | الرَّجُلَانِ man الرِّجْلَانِ leg
    دِينُهُمْ religion دَيْنُهُمْ debt | بِالْبَرِّ land بِالْبُرِّ wheat | وَالْحَمَامُ pigeon وَالْحَمَّامُ bath
    الْجَنَّةُ paradise الْجُنَّةُ shield | سَيَقْبَلُهَا accept سَيُقَبِّلُهَا kiss | حُبُّهَا love حَبُّهَا grain
    كَالْجَمَلِ camel كَالْجُمَلِ sentence | لِلْعَالَمِ world لِلْعَالِمِ scholar | السَّنَةُ year السُّنَّةُ Sunna
    وَالْمَلِكُ king وَالْمُلْكُ reign | الْكِتَابُ book الْكُتَّابُ writer | جَدِّي grandfather جَدْيٌ goat
    الْمُهْرُ foal الْمَهْرُ dowry | ظَهْرُهُ back ظُهْرُهُ noon | الْقِسْمُ department الْقَسَمُ oath
    نَفْسُكَ self نَفَسُكَ breath | الْعَقْدُ contract الْعِقْدُ necklace | يُصَدِّقُ believe يَصْدُقُ truth
    سُكَّرًا sugar سُكْرًا intoxication | الْمُنْتَخَبُ team الْمُنْتَخِبُ voter
    الْحِلْمُ patience الْحُلْمُ dream";

#[test]
fn marks_decide_the_gloss_of_inflected_words() {
    let pairs = HOMOGRAPHS.split(['|', '\n']).map(|pair| pair.split_whitespace().collect::<Vec<_>>());
    let pairs: Vec<Vec<&str>> = pairs.collect();
    let told_apart =
        |pair: &&Vec<&str>| [0, 2].iter().all(|&at| means(pair[at], pair[at + 1]) && !means(pair[at], pair[3 - at]));
    let confused: Vec<_> = pairs.iter().filter(|pair| !told_apart(pair)).collect();
    eprintln!("{} of {} pairs are not told apart: {confused:?}", confused.len(), pairs.len());
    assert!(confused.len() * 100 <= pairs.len() * 15);
}
