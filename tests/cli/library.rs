//! The parts of the library that reach the terminal, standard error or the process.

use crate::pseudo_terminal::Terminal;
use crate::sandpit::{Sandpit, run, run_program};

#[test]
fn a_single_key_needs_no_enter_and_is_not_shown() {
    let program = "ask :- write('Again? '), get_single_char(Code), write(key(Code)), nl.";
    let sandpit = Sandpit::with(&[("t.pl", program)]);
    let mut terminal = Terminal::new(&sandpit, &["t.pl"]);
    terminal.press("ask.\r").until("Again? ");
    assert_eq!(terminal.press("y").until("key(121)"), "key(121)");
}

#[test]
fn from_a_pipe_a_key_is_the_start_of_a_line() {
    let goal = "get_single_char(A), get_single_char(B), get_single_char(C), write([A, B, C])";
    (Sandpit::with(&[]).pipe(&["-g", goal], " yes\nn\n")).gives(0, "[121,110,-1]");
}

#[test]
fn a_prompt_comes_before_input() {
    let goal = "prompt(_, '> '), read(X), write(X)";
    (Sandpit::with(&[]).pipe(&["-g", goal], "a.\n")).gives(0, "> a");
}

#[test]
fn a_message_is_put_into_words() {
    let program = "
        :- multifile prolog:message//1.
        prolog:message(lost(N)) --> ['~d sheep'-[N], nl, 'are lost'].
        go :- print_message(warning, lost(3)), catch(atom_length(_, _), E, print_message(error, E)).";
    (run_program(program, &["-g", "go"]).gives(0, ""))
        .mentioning("warning: 3 sheep\nwarning: are lost\nerror: `atom_length/2` needs a value");
}

#[test]
fn local_time_follows_the_zone() {
    let goal = "format_time(user_output, '%F %R %Z %z', 1593561600)";
    let sandpit = Sandpit::with(&[]);
    let mut command = sandpit.hornlet(&["-g", goal]);
    command.env("TZ", "EST5EDT,M3.2.0,M11.1.0");
    let output = command.output().unwrap().stdout;
    assert_eq!(
        String::from_utf8_lossy(&output),
        "2020-06-30 20:00 EDT -0400"
    );
}

#[test]
fn output_keeps_its_order_round_a_command() {
    run(&["-g", "write(a), shell('printf b'), write(c)"]).gives(0, "abc");
}
