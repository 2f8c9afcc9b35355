//! The predicates that a program may not define: those of ISO/IEC 13211-1 and its corrigenda.

#[rustfmt::skip]
pub fn is_iso(name: &str, arity: usize) -> bool {
    let arities = match name {
        "true" | "fail" | "false" | "!" | "repeat" => 0..=0,

        "throw" | "\\+" | "once" | "var" | "nonvar" | "atom" | "integer" | "float" | "atomic"
        | "compound" | "number" | "callable" | "ground" | "acyclic_term" | "current_predicate"
        | "asserta" | "assertz" | "retract" | "retractall" | "abolish" | "current_input"
        | "current_output" | "set_input" | "set_output" => 1..=1,

        "," | ";" | "->" | "*->" | ":-" | "=" | "\\=" | "unify_with_occurs_check" | "subsumes_term"
        | "==" | "\\==" | "@<" | "@>" | "@=<" | "@>=" | "sort" | "keysort" | "=.." | "copy_term"
        | "term_variables" | "is" | "=:=" | "=\\=" | "<" | ">" | "=<" | ">=" | "clause"
        | "stream_property" | "set_stream_position" | "char_conversion" | "current_char_conversion"
        | "atom_length" | "atom_chars" | "atom_codes" | "char_code" | "number_chars"
        | "number_codes" | "set_prolog_flag" | "current_prolog_flag" => 2..=2,

        "catch" | "compare" | "functor" | "arg" | "findall" | "bagof" | "setof" | "op"
        | "current_op" | "atom_concat" => 3..=3,

        "sub_atom" => 5..=5,
        "halt" | "nl" | "flush_output" | "at_end_of_stream" => 0..=1,

        "close" | "get_char" | "get_code" | "get_byte" | "peek_char" | "peek_code" | "peek_byte"
        | "put_char" | "put_code" | "put_byte" | "read" | "write" | "writeq"
        | "write_canonical" => 1..=2,

        "read_term" | "write_term" => 2..=3,
        "open" => 3..=4,
        "call" => 1..=8,
        _ => return false,
    };
    arities.contains(&arity)
}
