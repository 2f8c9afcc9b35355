//! The options that every subcommand takes, and the engine that they describe.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use hornlet::{Builder, Dialect, Engine, Error, Native};

use crate::{pipe, report};

/// The options that shape the engine, whatever it is then used for.
#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct EngineOptions {
    /// Stop after this long, such as 2.5s, 300ms or 1m
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,

    /// Stop after N calls of predicates
    #[arg(long, global = true, value_name = "N")]
    max_inferences: Option<u64>,

    /// Throw a resource error past this size, such as 256M [default: 1G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    max_memory: Option<usize>,

    /// Stop once the program has written this much, such as 1M
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_output: Option<usize>,

    /// Give the program no files, environment or halt
    #[arg(long, global = true)]
    sandbox: bool,

    /// Let the program call only the builtins that the file lists, or all but those after `forbid:`
    #[arg(long, global = true, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// When to compile predicates to machine code
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    native: When,

    /// Which Prolog the program is written in [default: $HORNLET_DIALECT, or else iso]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Language")]
    dialect: Option<DialectName>,
}

impl EngineOptions {
    pub fn builder(&self) -> Result<Builder, Error> {
        self.builder_from(Engine::builder())
    }

    /// The rules spare a `.plt` file, so a program must not escape them by having that ending.
    pub fn refuse_disguised_program<'a>(
        &self,
        files: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Error> {
        let files = Vec::from_iter(files);
        let is_spared = |file: &&Path| file.extension().is_some_and(|it| it == "plt");
        if self.rules.is_none() || !files.iter().all(is_spared) {
            return Ok(());
        }
        // Without its zero bytes, UTF-16 has the same letters as any other encoding.
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace('\0', "");
        let lacks_tests = |file: &&Path| {
            file.is_file()
                && std::fs::read(file).is_ok_and(|bytes| !text(bytes).contains("begin_tests"))
        };
        files.into_iter().find(lacks_tests).map_or(Ok(()), |file| {
            let file = file.display();
            Err(Error::Usage(format!("{file} has no tests, and the rules do not bind a `.plt` file; give a program the ending `.pl`")))
        })
    }

    /// The options override what `defaults` has.
    pub fn builder_from(&self, defaults: Builder) -> Result<Builder, Error> {
        let mut builder = defaults.native(match self.native {
            When::Auto => Native::Auto,
            When::Always => Native::Always,
            When::Off => Native::Off,
        });
        builder = builder.dialect(
            match self.dialect.map_or_else(dialect_of_environment, Ok)? {
                DialectName::Iso => Dialect::Iso,
                DialectName::Swi => Dialect::Swi,
            },
        );
        if let Some(time) = self.timeout {
            builder = builder.time_limit(time);
        }
        if let Some(inferences) = self.max_inferences {
            builder = builder.inference_limit(inferences);
        }
        if let Some(bytes) = self.max_memory.or_else(memory_under_ulimit) {
            builder = builder.memory_limit(bytes);
        }
        if let Some(bytes) = self.max_output {
            builder = builder.output_limit(bytes);
        }
        if self.sandbox {
            builder = builder.sandbox();
        }
        match &self.rules {
            Some(path) => {
                crate::status::watch_rules();
                with_rules(builder, path)
            }
            None => Ok(builder),
        }
    }
}

/// A lower default, if `ulimit -v` leaves too little room for the usual one. Rust aborts when the
/// system refuses a small allocation, so the engine's own limit must come first.
fn memory_under_ulimit() -> Option<usize> {
    const USUAL: usize = 1 << 30;
    const FOR_THE_PROCESS: usize = 32 << 20;
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let (_, row) = limits.split_once("Max address space")?;
    let bytes: usize = row.split_whitespace().next()?.parse().ok()?;
    share_one_arena();
    let share = bytes.saturating_sub(FOR_THE_PROCESS).max(bytes / 4) / 3;
    (share < USUAL).then_some(share)
}

/// Not left to clap, which would take the variable for an option that conflicts with `--bundled`.
fn dialect_of_environment() -> Result<DialectName, Error> {
    let name = std::env::var_os("HORNLET_DIALECT").unwrap_or_default();
    match name.to_string_lossy().trim() {
        "" => Ok(DialectName::Iso),
        name => DialectName::from_str(name, true).map_err(|_| {
            Error::Usage(format!(
                "HORNLET_DIALECT is `{name}`, but can only be `iso` or `swi`"
            ))
        }),
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Iso,
    Swi,
}

/// glibc sets aside 64 MiB of address space for each thread, which `ulimit -v` counts.
#[allow(unsafe_code)]
fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets a number in the allocator, under the allocator's own lock.
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum When {
    Auto,
    Always,
    Off,
}

/// `--rules`. Mistakes in the file are reported here, before any program is loaded.
fn with_rules(builder: Builder, path: &Path) -> Result<Builder, Error> {
    const MAX_BYTES: u64 = 1 << 20;
    let (name, mut text) = (path.to_string_lossy(), Vec::new());
    let read = pipe::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut text));
    let length = read.map_err(|error| match error.kind() {
        io::ErrorKind::TimedOut => Error::TimeLimit,
        kind => io::Error::new(kind, format!("cannot read {name}: {error}")).into(),
    })?;
    if length as u64 > MAX_BYTES {
        return Err(Error::Usage(format!(
            "{name} is too long for a rules file: the limit is 1 MiB"
        )));
    }
    let builder = builder.rules(&name, text);
    if let Err(Error::Load(mistakes)) = builder.clone().build() {
        mistakes.iter().for_each(report::diagnostic);
        return Err(Error::Load(mistakes));
    }
    Ok(builder)
}

/// A positive number, times the value of the unit that follows it.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, value) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number.trim_end().parse::<f64>().ok()? * value).filter(|&product| product > 0.0)
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    // As good as no limit, and safe to add to any clock.
    const CENTURY: f64 = 100.0 * 365.0 * 86400.0;
    let units = [
        ("", 1.0),
        ("ms", 1e-3),
        ("s", 1.0),
        ("m", 60.0),
        ("min", 60.0),
        ("h", 3600.0),
    ];
    let seconds = quantity(text, &units).ok_or("expected a time, such as 2.5s, 300ms or 1m")?;
    Ok(Duration::from_secs_f64(seconds.min(CENTURY)))
}

fn size(text: &str) -> Result<usize, &'static str> {
    const K: f64 = 1024.0;
    let units = [
        ("", 1.0),
        ("K", K),
        ("M", K * K),
        ("G", K * K * K),
        ("T", K * K * K * K),
    ];
    let short = text
        .strip_suffix("iB")
        .or(text.strip_suffix(['B', 'b']))
        .unwrap_or(text);
    let bytes = quantity(short, &units).ok_or("expected a size, such as 256M or 2G")?;
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_have_units() {
        let times = ["2.5s", "2.5", "2500ms"].map(duration);
        assert_eq!(times, [Ok(Duration::from_millis(2500)); 3]);
        assert_eq!(
            ["1048576", "1024k", "1M", "1MB", "1MiB"].map(size),
            [Ok(1 << 20); 5]
        );
        for text in ["", "s", "-1", "0", "inf", "NaN", "1e9", "5 parsecs"] {
            assert!(duration(text).is_err() && size(text).is_err(), "{text}");
        }
    }
}
