//! Standard error: messages and the progress bar, which keep out of each other's way.

use std::fmt;
use std::io::{self, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

/// Work that ends sooner shows no bar.
const QUIET: Duration = Duration::from_millis(400);
/// Nor does a pipe that has given fewer bytes: someone may be typing into it.
const TRICKLE: u64 = 100_000;

static BAR: LazyLock<Mutex<ProgressBar>> = LazyLock::new(|| Mutex::new(ProgressBar::hidden()));

/// Sends Shakkil's messages to standard error, from the level in `SHAKKIL_LOG` or else from `info`.
pub fn start() {
    let level = std::env::var("SHAKKIL_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    let filter = Targets::new().with_target("shakkil", level).with_default(level.min(LevelFilter::WARN));
    let lines = tracing_subscriber::fmt().with_max_level(level).log_internal_errors(false);
    lines.event_format(Plain).with_writer(|| Stderr).finish().with(filter).init();
}

/// Runs `print` with the bar off the screen.
pub fn above_bar<T>(print: impl FnOnce() -> T) -> T {
    let bar = BAR.lock().unwrap_or_else(PoisonError::into_inner).clone();
    if bar.is_hidden() { print() } else { bar.suspend(print) }
}

/// A bar that appears on a terminal once the work has proved long.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    /// `total` is in bytes, and unknown for a pipe.
    pub fn new(doing: &'static str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{msg} {wide_bar} {percent}%, {eta} left",
            None => "{msg} {bytes}, {bytes_per_sec}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden()).with_style(style);
        *BAR.lock().unwrap_or_else(PoisonError::into_inner) = bar.clone();
        Self { bar: bar.with_message(doing), started: Instant::now() }
    }

    pub fn advance(&self, bytes: u64) {
        let is_bulk = self.bar.length().is_some() || self.bar.position() > TRICKLE;
        if self.bar.is_hidden() && is_bulk && self.started.elapsed() > QUIET {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(bytes);
    }

    /// Shares a file's `size` among its passages. The result is called with the index of each as it is done.
    pub fn over<'a>(&'a self, size: Option<u64>, passages: &'a [&str]) -> impl FnMut(usize) + 'a {
        let total: u64 = passages.iter().map(|passage| passage.len() as u64).sum();
        let share = move |done: u64| done * size.unwrap_or(total) / total.max(1);
        let mut done = 0;
        move |index| {
            let before = share(done);
            done += passages[index].len() as u64;
            self.advance(share(done) - before);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        above_bar(|| io::stderr().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `shakkil: warning: message`
struct Plain;

impl<S: Subscriber + for<'a> LookupSpan<'a>, F: for<'a> FormatFields<'a> + 'static> FormatEvent<S, F> for Plain {
    fn format_event(&self, context: &FmtContext<'_, S, F>, mut out: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        out.write_str(match *event.metadata().level() {
            Level::ERROR => "shakkil: error: ",
            Level::WARN => "shakkil: warning: ",
            _ => "shakkil: ",
        })?;
        context.format_fields(out.by_ref(), event)?;
        writeln!(out)
    }
}
