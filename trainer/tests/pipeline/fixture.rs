//! A small data folder, and the program run in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use shakkil_text::strip;
use shakkil_train::train::{Checkpoint, History};

pub fn sentences() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    include_str!("sentences.tsv").lines().filter_map(|line| line.split_once('\t'))
}

pub fn vowelled() -> String {
    sentences().map(|(arabic, _)| format!("{arabic}\n")).collect()
}

pub fn recipes() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../models/recipes")
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes `tables`, an analyser that knows three nouns.
    pub fn write_tables(&self) {
        for (table, rows) in [
            ("dictPrefixes", "\t\tPref-0\t\nAl\tAl\tNPref-Al\tthe <pos>Al/DET+</pos>"),
            ("dictSuffixes", "\t\tSuff-0\t"),
            ("dictStems", "qlm\tqalam\tN\tpen\nElm\tEalam\tN\tflag\nElm\tEilom\tN\tknowledge"),
            ("tableAB", "Pref-0 N\nNPref-Al N"),
            ("tableAC", "Pref-0 Suff-0\nNPref-Al Suff-0"),
            ("tableBC", "N Suff-0"),
        ] {
            self.write(&format!("tables/{table}"), rows);
        }
    }

    /// With `data`, which has the sentences under every name that a recipe reads, and `recipes`.
    pub fn with_data() -> Self {
        let folder = Self::empty();
        let vowelled_sets = "tashkeela_sentences tashkeela_books hadith poetry quran stories bible modern_books news";
        let texts = vowelled_sets.split(' ').map(|name| format!("vowelled/{name}"));
        let others = "weakly_marked/wikipedia weakly_marked/labelled paper/lines/tashkeela_books paper/split/tashkeela_books test/fadel_val \
                      test/wikinews2014";
        for name in texts.chain(others.split(' ').map(String::from)) {
            folder.write(&format!("data/{name}.txt"), vowelled() + "ذَهَب الولَد\n");
        }
        let pairs =
            |source| sentences().map(move |(arabic, english)| format!("{source}{}\t{english}\n", strip(arabic)));
        folder.write("data/parallel/pairs.tsv", pairs("wikipedia\t").collect::<String>());
        folder.write("data/test/flores_dev.tsv", pairs("").take(4).collect::<String>());
        folder.write("data/dictionary/buckwalter_lemmas.tsv", "قَلَم\tpen\tNOUN\tqalam_1\nكَتَب\twrite\tVERB\tkatab-u_1\n");
        folder.write("data/dictionary/wiktionary_forms.tsv", "أَقْلَام\tقلم\nيَكْتُبُ\tكتب\n");
        for recipe in shakkil_train::data::walk(&recipes()).unwrap() {
            folder.write(&format!("recipes/{}", recipe.file_name().unwrap().display()), std::fs::read(recipe).unwrap());
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        shakkil_train::data::write(&self.path(name), bytes.as_ref()).unwrap();
    }

    pub fn write_zip(&self, name: &str, files: &[(&str, &str)]) {
        let mut archive = zip::ZipWriter::new(std::fs::File::create(self.path(name)).unwrap());
        for (name, text) in files {
            archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn checkpoint(&self, name: &str) -> Checkpoint {
        Checkpoint::load(&self.path(name)).unwrap()
    }

    pub fn history(&self, run: &str) -> History {
        History::of(&self.checkpoint(&format!("{run}/last.safetensors"))).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shakkil-train"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("OMP_NUM_THREADS", "1");
        command
    }

    /// Its standard output.
    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Checks that it fails with a message that has `named` in it.
    pub fn refuse(&self, arguments: &str, named: &str) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(named), "{arguments}: {message}");
    }
}

/// The arguments that train a recipe at toy size.
pub fn toy(recipe: &str, out: &str) -> String {
    format!("train recipes/{recipe}.toml --toy --data data --out {out} --device cpu --threads 1")
}
