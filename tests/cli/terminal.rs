//! The top level on a terminal.

use crate::pseudo_terminal::Terminal;
use crate::sandpit::{Sandpit, assert_fits};

const CONTROL_C: &str = "\x03";
const CONTROL_D: &str = "\x04";
const UP: &str = "\x1b[A";
const MENU: &str = "Prolog interruption (h for help) ? ";

fn sandpit() -> Sandpit {
    let program = "p(1). p(2). p(3). wombat_count(7). spin :- spin.";
    Sandpit::with(&[
        ("t.pl", program),
        ("hess.pl", include_str!("../../prolog/hess.pl")),
    ])
}

#[test]
fn the_assignments_session() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &[]);
    let ask_in_base = |terminal: &mut Terminal, base: u32| {
        terminal.press(&format!(
            "crossnum_puzzle({base}, [[L,M,N], [D,L,U], [B,C,D], [S,T,U],\r"
        ));
        terminal.press("    [B,K,S], [I,J,K], [A,I,R], [E,N,V], [E,F,G],\r");
        terminal.press("    [V,W,X], [G,O,X], [O,P,Q], [H,Q,Y]]).\r");
    };
    terminal
        .press("['hess.pl'].\r")
        .answers("compiled\n\nyes\n");

    ask_in_base(&mut terminal, 10);
    let digits = ('A'..).zip("8169225148462572914416766".chars());
    let lines = String::from_iter(digits.map(|(name, digit)| format!("\n{name} = {digit}")));
    assert_fits(&terminal.until(" ? "), &format!("...\n{lines} ? "));
    terminal.press(";").answers(";\n\nno\n");

    ask_in_base(&mut terminal, 9);
    terminal.answers("\nno\n");

    ask_in_base(&mut terminal, 11);
    let first = terminal.until(" ? ");
    let second = terminal.press(";").until(" ? ");
    assert_ne!(
        first.split_once("\nA = ").unwrap().1,
        second.split_once("\nA = ").unwrap().1
    );
    terminal.press("\r").answers("\n\nyes\n");

    terminal.press("crossnum_puzzle(16, [[A,B,C,D], [E,F,G,H], [A,E], [B,F], [C,G], [D,H]]),\r");
    let output = terminal
        .press("write([A,B,C,D,E,F,G,H]), nl, fail.\r")
        .until("]\n\nno\n");
    assert!(output.contains("[3,2,12,4,1,4,4,0]\n") && output.contains("[14,12,6,4,1,4,4,0]\n"));
    terminal.until("| ?- ");
    assert_eq!(terminal.press(CONTROL_D).status(), 0);
}

#[test]
fn one_key_asks_for_more() {
    let sandpit = sandpit();
    let mut terminal = Terminal::plain(&sandpit, &["t"]);
    terminal.play("| ?- p(X).\n\nX = 1 ? ;\n\nX = 2 ? \n\nyes\n| ?- p(X).\n\nX = 1 ? a\n\nX = 2\n\nX = 3\n\nyes\n");
    let action = "\nAction (; for next solution, a for all solutions, RET to stop) ? ";
    for (key, output) in [
        (".", "\n\nyes\n"),
        (CONTROL_D, "\n\nyes\n"),
        (CONTROL_C, "\n"),
    ] {
        terminal.press("p(X).\n").until(" ? ");
        assert_eq!(terminal.press("x").until(" ? "), action);
        assert_eq!(terminal.press(" ").until(" ? "), ";\n\nX = 2 ? ");
        assert_eq!(terminal.press(key).until("| ?- "), format!("{output}| ?- "));
    }
}

#[test]
fn control_c_pauses_a_query() {
    let sandpit = sandpit();
    for native in ["off", "always"] {
        let mut terminal = Terminal::new(&sandpit, &["t", "--native", native]);
        terminal
            .press("write(6), write(7), catch(spin, _, true).\r")
            .until("67");
        terminal.press(CONTROL_C).until(MENU);
        assert_fits(&terminal.press("h").until(MENU), "h\n...abort...");
        terminal.press("c").until("c\n");
        // The first pause may have come before the call.
        while !terminal.press(CONTROL_C).until(MENU).contains("spin/0") {
            terminal.press("c").until("c\n");
        }
        terminal.press("t").until("Call: spin ? ");
        terminal.press("l").until("l\n");
        terminal.press(CONTROL_C).until(MENU);
        terminal.press("a").answers("execution aborted\n");
        terminal.press("p(2).\r").answers("\nyes\n");
        terminal.press("write(6), write(7), spin.\r").until("67");
        terminal.press(CONTROL_C).until(MENU);
        assert_eq!(terminal.press("e").status(), 0);
    }
}

#[test]
fn control_c_drops_what_is_being_typed() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &[]);
    terminal.press("X = unfinished,\r").until("unfinished");
    terminal.press(CONTROL_C).answers("\x1b[?2004l");
    terminal.press("X = 1.\r").answers("\nX = 1\n\nyes\n");
}

#[test]
fn control_d_ends_clauses_a_query_or_the_session() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &[]);
    terminal
        .press("[user].\r")
        .until("compiling user for byte code...\n");
    terminal
        .press("new(1).\n")
        .press(CONTROL_D)
        .answers("\nyes\n");
    terminal.press("new(X).\r").answers("\nX = 1\n\nyes\n");
    terminal
        .press("new(X)\r")
        .press(CONTROL_D)
        .answers("syntax_error");
    assert_eq!(terminal.press("halt(4).\r").status(), 4);
}

#[test]
fn history_recalls_a_whole_query_in_a_later_run() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &[]);
    terminal.press("X is 6 *\r7.\r").answers("X = 42\n");
    terminal.press(UP).press("\r").answers("X = 42\n");
    assert_eq!(terminal.press(CONTROL_D).status(), 0);
    Terminal::new(&sandpit, &[])
        .press(UP)
        .press("\r")
        .answers("X = 42\n");
}

#[test]
fn tab_completes_the_programs_atoms_and_the_librarys() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &["t"]);
    terminal.press("womb\t(X).\r").answers("X = 7\n");
    terminal.press("sum_li\t([1, 2], X).\r").answers("X = 3\n");
}

#[test]
fn a_blank_line_in_a_query_brings_a_hint() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &[]);
    terminal
        .press("X is 1 + 1\r\r")
        .until("ends with a full stop");
    terminal.press(".\r").answers("X = 2\n");
}

#[test]
fn make_loads_what_has_changed() {
    let sandpit = sandpit();
    let mut terminal = Terminal::plain(&sandpit, &["t"]);
    sandpit.write("t.pl", "p(4).");
    terminal.play("| ?- make, p(X).\ncompiling ...\n\nX = 4\n\nyes\n| ?- spin.\nuncaught exception: error(existence_error...\n");
}

#[test]
fn a_scripts_output_appears_at_once_and_its_errors_have_colour() {
    let sandpit = sandpit();
    let goal = "write(working), repeat, catch(open(go, read, _), _, fail), foo";
    let mut terminal = Terminal::of_kind("xterm", &sandpit, &["-g", goal]);
    terminal.until("working");
    sandpit.write("go", "");
    assert!(terminal.until("foo/0").contains("\x1b["));
    assert_eq!(terminal.status(), 2);
}

#[test]
fn lines_sent_at_once_reach_the_program() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &[]);
    terminal
        .press("[user].\rq(41).\rend_of_file.\rq(X), Y is X + 1.\r")
        .until("Y = 42");
    terminal.until("yes\n");
    terminal.until("| ?- ");
    terminal
        .press("read(T), Z is T * 2.\r50.\r")
        .until("Z = 100");
}

#[test]
fn cleanup_goals_run_and_are_heard_when_the_user_stops_a_query() {
    let sandpit = sandpit();
    let mut terminal = Terminal::new(&sandpit, &["t.pl"]);
    terminal
        .press("call_cleanup(p(X), throw(unsaved)).\r")
        .until("X = 1 ? ");
    terminal.press("\r").until("uncaught exception: unsaved");
    terminal.until("| ?- ");
    terminal
        .press("call_cleanup((X is 6 * 7, write(X), nl, spin), assertz(tidied)).\r")
        .until("42\n");
    terminal.press(CONTROL_C).until(MENU);
    terminal.press("a").answers("execution aborted\n");
    terminal.press("tidied.\r").answers("\nyes\n");
}
