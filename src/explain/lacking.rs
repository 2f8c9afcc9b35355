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
        | (_, "call_time", 2) => ("dicts", "; use `library(assoc)` or a list of pairs"),
        (_, "reset", 3) | (_, "call_continuation", 1) => ("delimited continuations", ""),
        (_, "trie_new" | "trie_insert" | "trie_lookup", 1..) | (_, "nb_rb_insert", 3) => (
            "tries or trees that survive backtracking",
            "; use `library(nb_set)` or a dynamic predicate",
        ),
        (_, "transaction" | "snapshot", 1) => ("transactions", ""),
        (_, "at_halt", 1) | (_, "on_signal", 3) => (
            "handlers for signals or for `halt/0`",
            "; `setup_call_cleanup/3` may serve",
        ),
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
        ("tcp" | "http" | "socket", _, 1..) | (_, "socket", 2) => ("sockets", ""),
        (_, "process_create" | "popen", 3) | (_, "exec", 4 | 5) => {
            ("pipes to other programs", "; `shell/2` runs a command")
        }
        (_, "qsave_program" | "qcompile", 1 | 2) => ("saved states", ""),
        _ => return None,
    };
    Some(format!(
        "if this is meant to be another Prolog's builtin: hornlet has no {feature}{instead}"
    ))
}
