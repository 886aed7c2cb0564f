//! The runtime's cache, model files, devices and their commands, and translation, through the binary.

mod cache;
#[path = "../common/mod.rs"]
mod common;
mod gpu;
mod models;
mod translation;

use std::path::PathBuf;
use std::process::{Command, Output};

const BARE: &str = "ذهب الولد إلى المدرسة.\n";
const MARKED: &str = "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ.\n";

/// A user who has never run Shakkil.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A new, empty folder.
    fn folder(&self, name: &str) -> PathBuf {
        std::fs::create_dir_all(self.path(name)).unwrap();
        self.path(name)
    }

    /// Runs in the home folder.
    fn shakkil(&self, args: &[&str]) -> Command {
        let mut command = common::shakkil(args);
        command.env("SHAKKIL_CACHE_DIR", self.path("cache")).env("SHAKKIL_DATA_DIR", self.path("data"));
        command.current_dir(self.0.path());
        command
    }

    fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.shakkil(args), BARE)
    }

    /// The copy of ONNX Runtime that `doctor` names.
    fn library(&self) -> PathBuf {
        let report = self.run(&["doctor"]).out;
        report
            .lines()
            .find_map(|line| line.strip_prefix("runtime:")?.trim().strip_prefix("ONNX Runtime "))
            .unwrap()
            .into()
    }
}

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Outcome {
    fn of(command: &mut Command, input: &str) -> Self {
        let Output { status, stdout, stderr } = common::feed(command, input.as_bytes());
        let [out, errors] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), out, errors }
    }

    #[track_caller]
    fn is_marked_quietly(&self) {
        assert_eq!((self.status, &*self.out, &*self.errors), (Some(0), MARKED, ""));
    }

    #[track_caller]
    fn is_refused_with(&self, words: &[&str]) {
        assert!(self.status == Some(2) && words.iter().all(|word| self.errors.contains(word)), "{words:?}: {self:?}");
    }
}
