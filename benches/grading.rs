//! Times `hornlet grade` on a class, beside merely starting SWI-Prolog once for each submission.
//!
//! `cargo bench --bench grading`
//!
//! Both run one job at a time. SWI-Prolog loads nothing and runs no test.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, io};

const SUBMISSIONS: usize = 300;
const TESTS: usize = 30;
const ROUNDS: usize = 3;

/// Every third student drops the duplicates, and so fails each test.
fn is_right(student: usize) -> bool {
    !student.is_multiple_of(3)
}

fn write_assignment(folder: &Path) -> io::Result<()> {
    let mut tests = String::from(":- begin_tests(sorting).\n");
    for number in 0..TESTS {
        let list = Vec::from_iter((0..number + 8).map(|it| (it * 5 + number) % 7));
        let body = format!("arrange({list:?}, Own), msort({list:?}, Right)");
        writeln!(tests, "test(list_{number}, Own == Right) :- {body}.")
            .map_err(io::Error::other)?;
    }
    fs::write(
        folder.join("sorting.plt"),
        tests + ":- end_tests(sorting).\n",
    )?;
    fs::create_dir(folder.join("class"))?;
    for student in 0..SUBMISSIONS {
        let tie = if is_right(student) {
            "[X, X|Ys]"
        } else {
            "[X|Ys]"
        };
        let program = format!(
            "arrange(List, Sorted) :- foldl(insert_{student}, List, [], Sorted).
            insert_{student}(X, [], [X]).
            insert_{student}(X, [X|Ys], {tie}) :- !.
            insert_{student}(X, [Y|Ys], [X, Y|Ys]) :- X < Y, !.
            insert_{student}(X, [Y|Ys], [Y|Zs]) :- insert_{student}(X, Ys, Zs).\n"
        );
        fs::write(folder.join(format!("class/{student:03}.pl")), program)?;
    }
    Ok(())
}

fn grade(folder: &Path) -> io::Result<()> {
    let mut hornlet = Command::new(env!("CARGO_BIN_EXE_hornlet"));
    hornlet.args([
        "grade",
        "sorting.plt",
        "--submissions",
        "class",
        "--format",
        "csv",
        "--jobs",
        "1",
    ]);
    let report =
        String::from_utf8_lossy(&hornlet.current_dir(folder).output()?.stdout).into_owned();
    let scores = report
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(1)?.parse().ok());
    let deserved = (0..SUBMISSIONS).map(|student| Some(if is_right(student) { TESTS } else { 0 }));
    assert!(scores.eq(deserved), "the marks are wrong:\n{report}");
    Ok(())
}

fn start_swipl() -> io::Result<()> {
    for _ in 0..SUBMISSIONS {
        let status = Command::new("swipl")
            .args(["-q", "-g", "halt"])
            .stdin(Stdio::null())
            .status()?;
        assert!(status.success(), "swipl has failed");
    }
    Ok(())
}

/// In seconds.
fn best_time(work: impl Fn() -> io::Result<()>) -> io::Result<f64> {
    (0..ROUNDS).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    write_assignment(folder.path())?;
    let own = best_time(|| grade(folder.path()))?;
    println!("| Work | Seconds | ÷ hornlet |\n|---|--:|--:|");
    println!("| `hornlet grade`: {SUBMISSIONS} submissions, {TESTS} tests each | {own:.2} | 1.0 |");
    match best_time(start_swipl) {
        Ok(peer) => println!(
            "| starting `swipl` {SUBMISSIONS} times | {peer:.2} | {:.1} |",
            peer / own
        ),
        Err(error) => eprintln!("cannot start swipl: {error}"),
    }
    Ok(())
}
