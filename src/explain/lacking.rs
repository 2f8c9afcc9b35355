//! What SWI-Prolog and GNU Prolog have and hornlet does not, so that an error can say so.

/// A line of help for a call to an undefined predicate, if one of those systems has it.
pub fn lacking(name: &str, arity: usize) -> Option<String> {
    let family = name.split_once('_').map_or("", |(first, _)| first);
    let (feature, instead) = match (family, name, arity) {
        (
            _,
            "thread_create" | "thread_join" | "thread_send_message" | "thread_get_message",
            1..,
        )
        | (_, "thread_signal" | "message_queue_create", 1..)
        | (_, "first_solution", 3) => ("threads", ""),
        (_, "engine_create" | "engine_next" | "engine_yield" | "engine_post", 1..)
        | (_, "lazy_findall" | "lazy_list", 2..) => {
            ("engines", "; `findnsols/4` gives solutions a few at a time")
        }
        (_, "get_dict" | "put_dict" | "del_dict" | "dict_pairs" | "dict_create", 3..)
        | (_, "call_time" | "dict_options" | "dict_keys", 2) => {
            ("dicts", "; use `library(assoc)` or a list of pairs")
        }
        (_, "reset", 3) | (_, "call_continuation", 1) => ("delimited continuations", ""),
        (_, "trie_new" | "trie_insert" | "trie_lookup", 1..) | (_, "nb_rb_insert", 3) => (
            "tries or trees that survive backtracking",
            "; use `library(nb_set)` or a dynamic predicate",
        ),
        (_, "transaction" | "snapshot", 1) => ("transactions", ""),
        (_, "on_signal", 3) | (_, "send_signal", 2) => ("signals", ""),
        (_, "cancel_halt", 1) => ("way to cancel `halt/0`", ""),
        (_, "$", 0) | (_, "deterministic", 1) => (
            "check of a clause's choice points",
            "; `$/1` checks a goal's",
        ),
        (_, "string", 4) => ("quasi quotations", "; `format/3` fills in a template"),
        (_, "current_type", 3) => ("list of types", "; `is_of_type/2` tests for one"),
        (_, "debug_message_context", 1) => ("times or threads in debug messages", ""),
        (_, "locale_sort" | "collation_key", 2) | (_, "locale_create" | "setlocale", 3) => {
            ("locales", "")
        }
        (_, "tty_size" | "tty_goto", 2) => {
            ("control of the terminal", "; `ansi_format/3` gives colours")
        }
        (_, "profile", 1 | 2) => ("profiler", "; `time/1` measures a goal"),
        (_, "break" | "top_level" | "prolog", 0) => ("nested top levels", ""),
        (_, "sr_open", 3) => ("source reader", "; `read_term/3` reads a file's clauses"),
        (_, "add_stream_mirror", 2) | (_, "protocol" | "protocola", 1) => ("stream mirrors", ""),
        (_, "add_linedit_completion" | "get_linedit_prompt" | "set_linedit_prompt", 1) => {
            ("access to its line editor", "")
        }
        (_, "load", 1) => ("files of byte code", "; `consult/1` loads the source"),
        (_, "prolog_current_frame" | "prolog_current_choice" | "prolog_cut_to", 1)
        | (_, "backtrace", 1)
        | (_, "get_prolog_backtrace", 2) => ("access to its stacks", ""),
        (_, "current_atom", 1) | (_, "current_functor" | "atom_property", 2) => {
            ("access to its table of atoms", "")
        }
        (_, "re_match" | "re_matchsub" | "re_replace" | "re_split" | "re_compile", 2..) => {
            ("regular expressions", "; a grammar rule can do the same")
        }
        (_, "chr_constraint", 1) => ("constraint handling rules", ""),
        (_, "use_foreign_library" | "load_foreign_library", 1 | 2) | (_, "foreign", 1 | 2) => {
            ("interface to C", "; a program in Rust can embed it")
        }
        ("tcp" | "http" | "socket", _, 1..)
        | (_, "socket" | "hostname_address", 2)
        | (_, "host_name", 1) => ("sockets", ""),
        (_, "process_create" | "popen", 3)
        | (_, "exec", 4 | 5)
        | (_, "create_pipe", 2)
        | (_, "fork_prolog", 1) => ("pipes to other programs", "; `shell/2` runs a command"),
        (_, "qsave_program" | "qcompile", 1 | 2) => ("saved states", ""),
        _ => return None,
    };
    Some(format!(
        "if this is meant to be another Prolog's builtin: hornlet has no {feature}{instead}"
    ))
}
