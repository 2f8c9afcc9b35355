//! The `hornlet` command. It uses only the library's public API.

mod arguments;
mod check;
mod draw;
mod goals;
mod grade;
mod json;
mod keyboard;
mod lsp;
mod options;
mod ordered;
mod pipe;
mod puzzles;
mod report;
mod rescue;
mod screen;
mod session;
mod status;
mod terminal;
mod testing;
mod top_level;

use std::process::ExitCode;

use clap::CommandFactory;
use hornlet::{Error, Severity};

use arguments::{Arguments, Command};

fn main() -> ExitCode {
    let arguments = Arguments::from_command_line();
    if arguments.json {
        json::enable();
    }
    let status = run(&arguments).unwrap_or_else(|error| report::error(&error, None));
    match screen::failure() {
        Some(failure) if status < status::ERROR => {
            report::message(Severity::Error, "io_error", failure);
            status::ERROR.into()
        }
        _ => status.into(),
    }
}

fn run(arguments: &Arguments) -> Result<u8, Error> {
    let options = &arguments.engine;
    if let Some(program) = arguments.bundled {
        screen::print(program.text())?;
        return Ok(status::SUCCESS);
    }
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "hornlet", &mut script);
        screen::print(&String::from_utf8_lossy(&script))?;
        return Ok(status::SUCCESS);
    }
    keyboard::set_timeout(options.timeout);
    options.refuse_disguised_program(arguments.program_files())?;
    match &arguments.command {
        None => session::run(&arguments.run, options),
        Some(Command::Check(files)) => check::check(files, &options.builder()?.build()?),
        Some(Command::Lsp { .. }) => lsp::serve(options.builder()?, options.timeout),
        Some(Command::Test(files)) => testing::test(files, options),
        Some(Command::Grade(class)) => grade::grade(class, options),
        Some(Command::Sudoku(puzzles)) => Ok(puzzles::sudoku(puzzles, options)),
        Some(Command::Crossnum(layout)) => Ok(puzzles::crossnum(layout, options)),
    }
}
