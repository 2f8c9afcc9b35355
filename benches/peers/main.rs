//! Times hornlet beside whichever other Prologs are installed, and prints a Markdown table.
//!
//! `cargo bench --bench peers [-- [--classic | --tabling | --constraints [--clpfd]] PROGRAM...]`
//!
//! A system runs each program a number of times in one process, and must print what hornlet prints. A
//! figure is the whole process's processor time, the best of a few rounds in which the systems take
//! turns, so that drift in the machine's speed hits them alike.
//!
//! The programs are those in `benches/programs/`, or in the folder that the option names. The classic
//! ones come with Debian's `gprolog-doc`. `--clpfd` has hornlet read the models through `library(clpfd)`.

mod suite;
mod system;

use std::path::Path;
use std::{env, io};

use suite::Suite;
use system::{Run, System, run};

const ROUNDS: usize = 3;
/// The count of repetitions is chosen to take hornlet about this many seconds.
const SECONDS: f64 = 0.3;

/// A count of repetitions, and the right output.
fn calibrate(suite: Suite, program: &str, folder: &Path) -> io::Result<(u64, String)> {
    let mut count = 1;
    loop {
        let command = System::Hornlet.prepare(suite, program, count, folder)?;
        let Run { seconds, output } = run(&command).ok_or(io::Error::other("hornlet failed"))?;
        if seconds > SECONDS / 2.0 {
            return Ok(((count as f64 * SECONDS / seconds).ceil() as u64, output));
        }
        count *= 3;
    }
}

/// Each system's best time, or `None` if it failed or was wrong.
fn measure(suite: Suite, program: &str, systems: &[System]) -> io::Result<Vec<Option<f64>>> {
    let folder = tempfile::tempdir()?;
    let (count, expected) = calibrate(suite, program, folder.path())?;
    let commands =
        (systems.iter()).map(|system| system.prepare(suite, program, count, folder.path()));
    let commands = commands.collect::<io::Result<Vec<_>>>()?;
    let mut best = vec![Some(f64::INFINITY); systems.len()];
    for _ in 0..ROUNDS {
        for (best, command) in best.iter_mut().zip(&commands) {
            *best = best.and_then(|best| {
                let run = run(command).filter(|run| run.output == expected)?;
                Some(best.min(run.seconds))
            });
        }
    }
    Ok(best)
}

fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    let logarithms: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
    (!ratios.is_empty()).then(|| (logarithms / ratios.len() as f64).exp())
}

fn print_row(name: &str, figures: impl Iterator<Item = Option<f64>>) {
    let cells = figures.map(|figure| figure.map_or("none".into(), |figure| format!("{figure:.2}")));
    println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
}

fn main() -> io::Result<()> {
    let suite = Suite::from_arguments();
    let systems = System::all_for(suite);
    let wanted: Vec<String> = (env::args().skip(1))
        .filter(|word| !word.starts_with('-'))
        .collect();
    let mut programs = suite.programs()?;
    programs.retain(|program| wanted.is_empty() || wanted.contains(&program.name));

    let names: Vec<&str> = systems.iter().map(|system| system.name()).collect();
    println!("| Seconds | {} | Best peer ÷ hornlet |", names.join(" | "));
    println!("|---|{}", "--:|".repeat(systems.len() + 1));
    // For each system, and last for the best peer.
    let mut ratios = vec![Vec::new(); systems.len() + 1];
    for program in programs {
        let times = measure(suite, &program.text, &systems)?;
        let of_peers = times
            .iter()
            .zip(&systems)
            .filter(|(_, system)| system.is_peer());
        let best_peer = of_peers.filter_map(|(&time, _)| time).reduce(f64::min);
        let ratio = |time: Option<f64>| Some(time? / times[0]?);
        for (ratios, &time) in ratios.iter_mut().zip(times.iter().chain([&best_peer])) {
            ratios.extend(ratio(time));
        }
        print_row(
            &program.name,
            times.iter().copied().chain([ratio(best_peer)]),
        );
    }
    let means = ratios.iter().map(|ratios| geometric_mean(ratios));
    print_row("Geometric mean ÷ hornlet", means);
    Ok(())
}
