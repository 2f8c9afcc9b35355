//! The atoms that Rust code can name in a `const`. An atom's number is its position here.

#[rustfmt::skip]
pub(super) const NAMES: &[&str] = &[
    // Terms and clauses.
    "[]", ".", "{}", ",", "|", ":-", "?-", "-->", ":", "$VAR", "error", "end_of_file",

    // SWI-Prolog's dialect. There the first `[]` and `.` serve only lists, and these are the atoms.
    "[]", ".", "=>", "$no_arguments", "string", "is_string", "any_arg", "each_arg", "match_rules",
    "no_rule_matches", "context", "$clause", "subsumes_term", "occurs_check",

    // Control, and the goals that the compiler turns into instructions.
    ";", "->", "*->", "\\+", "!", "true", "false", "fail", "call", "once", "ignore", "not",
    "forall", "findall", "catch", "throw", "=", "\\=", "==", "\\==", "@<", "@>", "@=<", "@>=",
    "compare", "is", "=:=", "=\\=", "<", ">", "=<", ">=", "var", "nonvar", "atom", "number",
    "integer", "float", "atomic", "compound", "callable", "arg", "setarg", "functor",

    // The parts of the library that the compiler and the machine call.
    "call_body", "call_each", "choice_level", "soft_cut", "open_bag", "add_to_bag", "close_bag", "enter_catch",
    "wake", "wake_then_call", "unification_fails", "att",
    "leave_catch", "caught", "run_cleanups", "run_directive", "top_level", "trace_goal", "trace_query",
    "$test", "qualify_argument", "call_transparent",

    // What an assignment's rules look for.
    "lend_names", "run_condition", "call_for_program", "join_table_values",

    // Modules, and the hooks that the loader looks for.
    "user", "system", "term_expansion", "goal_expansion",

    // Tabling.
    "evaluate_table", "resume_then_settle", "give_answers", "give_pairs", "more", "trace_clauses",
    "keep_level", "nb_setarg", "as", "lattice", "po", "join",

    // Arithmetic.
    "+", "-", "*", "/", "//", "mod", "rem", "div", "min", "max", "abs", "<<", ">>", "/\\", "\\/",
    "\\", "xor", "msb", "lsb", "popcount", "sqrt", "**", "^", "random",

    // Constraints.
    "$fd", "clpfd", "inf", "sup", "..", "fd_resume", "fd_retry", "fd_post_gnu", "fd_post_clpfd",
    "answer_goals", "subsumes_with_waking",

    // Reading and writing.
    "=..", "=@=", "\\=@=", "dynamic", "discontiguous", "initialization", "multifile", "phrase",
    "$stream", "$stream_position", "portray",

    // The balls of a program's own limits, and that of `abort/0`.
    "time_limit_exceeded", "inference_limit_exceeded", "$aborted",
];

pub(super) const fn number(text: &str) -> u32 {
    let mut position = 0;
    while position < NAMES.len() {
        if same(NAMES[position].as_bytes(), text.as_bytes()) {
            return position as u32;
        }
        position += 1;
    }
    panic!("this atom is not listed in atom/known.rs")
}

/// `==`, which a `const fn` cannot use on slices.
const fn same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([], []) => true,
        ([first, left @ ..], [second, right @ ..]) => *first == *second && same(left, right),
        _ => false,
    }
}
