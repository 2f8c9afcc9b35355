//! The environment, the time zone and other programs. `library/process.pl` has the public names.

use std::collections::{BTreeMap, BTreeSet};
use std::env::{self, consts};
use std::io::ErrorKind;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use tz::TimeZone;

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::Access::{Outside, Pure};
use crate::machine::{Builtin, Det, Machine};
use crate::platform;
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("getenv", Outside, &Det(getenv)),
    Builtin::internal("change_environment", Outside, &Det(change_environment)),
    Builtin::internal("environment_names", Outside, &Det(environment_names)),
    Builtin::internal("run_program", Outside, &Det(run_program)),
    Builtin::internal("run_in_shell", Outside, &Det(run_in_shell)),
    Builtin::internal("process_facts", Outside, &Det(process_facts)),
    Builtin::internal("local_zone", Pure, &Det(local_zone)),
];

/// The variables that the program has set, or removed. The process's own are left alone, because
/// another thread may be reading them.
#[derive(Clone, Default)]
struct Environment(BTreeMap<String, Option<String>>);

/// `getenv(+Name, ?Value)`.
fn getenv(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    let name = m.expect_text(name)?;
    let inherited = || Some(env::var_os(&name)?.to_string_lossy().into_owned());
    let changed = m.state::<Environment>().0.get(&name).cloned();
    match changed.unwrap_or_else(inherited) {
        Some(text) => m.unify_atom(value, &text),
        None => Ok(false),
    }
}

/// `change_environment(+Name, +Values)`: `Values` is `[Value]`, or `[]` to remove the variable.
fn change_environment(m: &mut Machine, [name, values]: [Cell; 2]) -> Result<bool> {
    let key = m.expect_text(name)?;
    if key.is_empty() || key.contains(['=', '\0']) {
        return Err(Throw::domain_error("variable_name", name));
    }
    let value = m.heap.split_list(values);
    let value = value.map(|(it, _)| m.expect_text(it)).transpose()?;
    let variables = &m.state::<Environment>().0;
    let size = |(key, value): (&String, &Option<String>)| {
        key.len() + value.as_ref().map_or(0, String::len) + 2 * size_of::<String>()
    };
    let bytes = variables.iter().chain([(&key, &value)]).map(size).sum();
    m.reserve(bytes)?;
    m.state::<Environment>().0.insert(key, value);
    Ok(true)
}

/// `environment_names(-Names)`, among which are those that have been removed.
fn environment_names(m: &mut Machine, [names]: [Cell; 1]) -> Result<bool> {
    let inherited = platform::environment_names()
        .into_iter()
        .filter_map(|name| name.into_string().ok());
    let changed = m.state::<Environment>().0.keys().cloned();
    let all: BTreeSet<String> = inherited.chain(changed).collect();
    let all = all.iter().map(|name| m.atom(name)).collect();
    m.unify_list(names, all)
}

/// `run_program(+Program, +Arguments, -Status)`.
fn run_program(m: &mut Machine, [program, arguments, status]: [Cell; 3]) -> Result<bool> {
    let mut command = Command::new(m.expect_text(program)?);
    for argument in m.expect_list(arguments)? {
        command.arg(m.expect_text(argument)?);
    }
    run(m, command, program, status)
}

/// `run_in_shell(+Line, -Status)`.
fn run_in_shell(m: &mut Machine, [line, status]: [Cell; 2]) -> Result<bool> {
    let (shell, line) = (
        if cfg!(windows) { "cmd" } else { "sh" },
        m.expect_text(line)?,
    );
    let mut command = Command::new(shell);
    // `cmd` reads its command line itself, and would not understand the usual quoting.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", &line]);
    let shell = m.atom(shell);
    run(m, command, shell, status)
}

/// Waits for the command, and kills it if the query is stopped.
fn run(m: &mut Machine, mut command: Command, program: Cell, status: Cell) -> Result<bool> {
    const NAP: Duration = Duration::from_millis(2);
    for (name, value) in &m.state::<Environment>().0 {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let failure = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => Throw::existence_error("program", program),
        _ => Throw::system_error(format!("cannot run a program: {error}")),
    };
    m.streams.flush().map_err(failure)?;
    let mut child = command.spawn().map_err(failure)?;
    let ending = loop {
        if let Some(ending) = child.try_wait().map_err(failure)? {
            break ending;
        }
        platform::sleep(NAP);
        if let Err(stop) = m.poll() {
            // It may have ended by itself meanwhile, and the stop matters more.
            let _ = child.kill().and_then(|()| child.wait());
            return Err(stop);
        }
    };
    let code = ending.code();
    let code = code.ok_or_else(|| Throw::system_error(format!("a program ended with {ending}")))?;
    m.unify_count(status, code as u32 as usize)
}

/// `process_facts(-Number, -Processor, -System)`.
fn process_facts(m: &mut Machine, [number, processor, system]: [Cell; 3]) -> Result<bool> {
    Ok(m.unify_count(number, platform::process_id() as usize)?
        && m.unify_atom(processor, consts::ARCH)?
        && m.unify_atom(system, consts::OS)?)
}

/// `local_zone(+Stamp, -SecondsWest, -Name, -IsSummer)`. In the sandbox, local time is UTC.
fn local_zone(m: &mut Machine, [stamp, west, name, is_summer]: [Cell; 4]) -> Result<bool> {
    static LOCAL: LazyLock<Option<TimeZone>> = LazyLock::new(|| match env::var("TZ") {
        Ok(name) => TimeZone::from_posix_tz(&name).ok(),
        Err(_) => TimeZone::local().ok(),
    });
    let stamp = m.expect_integer(stamp)?;
    let zone = (!m.policy.sandbox).then(|| LOCAL.as_ref()).flatten();
    let kind = zone.and_then(|zone| zone.find_local_time_type(stamp).ok());
    let (east, designation, is_dst) = kind.map_or((0, "UTC", false), |kind| {
        (
            kind.ut_offset(),
            kind.time_zone_designation(),
            kind.is_dst(),
        )
    });
    let offset = m.heap.new_integer(-i64::from(east));
    let flag = if is_dst { Atom::TRUE } else { Atom::FALSE };
    Ok(m.unify(west, offset)?
        && m.unify_atom(name, designation)?
        && m.unify(is_summer, flag.into())?)
}
