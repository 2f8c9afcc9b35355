//! The pages of the reference, which `help/1` and error messages quote.

const PAGES: &[&str] = &[
    include_str!("../../docs/reference/control.md"),
    include_str!("../../docs/reference/errors.md"),
    include_str!("../../docs/reference/terms.md"),
    include_str!("../../docs/reference/arithmetic.md"),
    include_str!("../../docs/reference/random.md"),
    include_str!("../../docs/reference/lists.md"),
    include_str!("../../docs/reference/structures.md"),
    include_str!("../../docs/reference/text.md"),
    include_str!("../../docs/reference/grammars.md"),
    include_str!("../../docs/reference/database.md"),
    include_str!("../../docs/reference/globals.md"),
    include_str!("../../docs/reference/attributes.md"),
    include_str!("../../docs/reference/constraints.md"),
    include_str!("../../docs/reference/streams.md"),
    include_str!("../../docs/reference/loading.md"),
    include_str!("../../docs/reference/modules.md"),
    include_str!("../../docs/reference/tabling.md"),
    include_str!("../../docs/reference/system.md"),
    include_str!("../../docs/reference/debugging.md"),
    include_str!("../../docs/reference/memory.md"),
    include_str!("../../docs/reference/files.md"),
    include_str!("../../docs/reference/csv.md"),
    include_str!("../../docs/reference/dates.md"),
    include_str!("../../docs/reference/older.md"),
    include_str!("../../docs/reference/dialect.md"),
];

pub fn reference_lines() -> impl Iterator<Item = &'static str> {
    PAGES.iter().flat_map(|page| page.lines())
}
