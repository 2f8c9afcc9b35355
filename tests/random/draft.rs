//! A program's text with its optional goals marked, and the search for a smaller one.

const OPEN: char = '«';
const CLOSE: char = '»';

/// Marks a goal that shrinking may replace by `true`.
pub fn optional(goal: &str) -> String {
    format!("{OPEN}{goal}{CLOSE}")
}

/// The text as Prolog.
pub fn fair_copy(draft: &str) -> String {
    draft.replace([OPEN, CLOSE], "")
}

/// Takes out lines and goals for as long as what is left still `fails`.
pub fn shrink(draft: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut draft = draft.to_owned();
    loop {
        let mut lines = Vec::from_iter(draft.split_inclusive('\n'));
        thin_out(&mut lines, |lines| fails(&lines.concat()));
        let smaller = without_goals(lines.concat(), &mut fails);
        if smaller == draft {
            return draft;
        }
        draft = smaller;
    }
}

/// Takes out runs of items, the long ones first, for as long as what is left still `fails`.
pub fn thin_out<T: Clone>(items: &mut Vec<T>, mut fails: impl FnMut(&[T]) -> bool) {
    for length in [32, 8, 1] {
        let mut start = 0;
        while start + length <= items.len() {
            let rest = [&items[..start], &items[start + length..]].concat();
            match fails(&rest) {
                true => *items = rest,
                false => start += length,
            }
        }
    }
}

fn without_goals(mut draft: String, fails: &mut impl FnMut(&str) -> bool) -> String {
    let mut start = 0;
    while let Some(offset) = draft[start..].find(OPEN) {
        start += offset;
        let (before, after) = (&draft[..start], after_goal(&draft[start..]));
        let smaller = format!("{before}true{after}");
        match fails(&smaller) {
            true => draft = smaller,
            false => start += OPEN.len_utf8(),
        }
    }
    draft
}

/// What follows the marked goal with which the text begins.
fn after_goal(text: &str) -> &str {
    let mut depth = 0;
    let closes_it = |character| {
        depth += i32::from(character == OPEN) - i32::from(character == CLOSE);
        depth == 0
    };
    text.split_once(closes_it).expect("marks come in pairs").1
}

#[test]
fn shrinking_keeps_only_what_is_needed() {
    let draft = "a.\nb :- «c», «(«d» ; «e»)».\nf.\n";
    let smallest = shrink(draft, |text| text.contains("«e»"));
    assert_eq!(fair_copy(&smallest), "b :- true, (true ; e).\n");
}
