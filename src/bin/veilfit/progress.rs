//! Progress on standard error, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// A spinner, which becomes a bar once there is something to count. Dropping it clears its line.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(title: &str) -> Self {
        let bar = ProgressBar::new_spinner().with_style(style("{spinner} {prefix} {elapsed}"));
        bar.set_prefix(title.to_owned());
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self(bar)
    }

    /// Spins while `work`, which reports nothing, runs.
    pub fn during<T>(title: &str, work: impl FnOnce() -> T) -> T {
        let _spinner = Self::new(title);
        work()
    }

    pub fn show(&self, step: &'static str, done: u64, total: u64) {
        if self.0.length().is_none() {
            self.0.set_style(style("{spinner} {prefix} {elapsed} {wide_bar} {msg} {pos}/{len}"));
        }
        self.0.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
        self.0.set_message(step);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is fixed")
}
