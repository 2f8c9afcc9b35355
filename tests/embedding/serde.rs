//! The feature `serde`.

use std::collections::BTreeMap;

use hornlet::{Engine, Term, from_term, to_term};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct HelpTicket {
    id: TicketId,
    owner: Option<String>,
    states: Vec<State>,
    labels: BTreeMap<String, (bool, char)>,
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct TicketId(u128);

#[derive(Serialize, Deserialize, PartialEq, Debug)]
enum State {
    WontFix,
    Copied(Box<State>),
    Moved(i8, f32),
    Closed { after_days: u8 },
}

fn term(text: &str) -> Term {
    let answer = Engine::new().query(&format!("T = {text}")).first();
    answer.unwrap().unwrap().get("T").unwrap()
}

#[test]
fn a_value_becomes_a_term_and_comes_back() {
    let ticket = HelpTicket {
        id: TicketId(1 << 100),
        owner: Some("Ann B.".into()),
        states: vec![
            State::Copied(State::WontFix.into()),
            State::Moved(-1, 0.5),
            State::Closed { after_days: 3 },
        ],
        labels: [("urgent".into(), (true, 'x'))].into(),
    };
    let written = "help_ticket(ticket_id(1267650600228229401496703205376),some('Ann B.'),\
                   [copied(wont_fix),moved(-1,0.5),closed(3)],[urgent-[true,x]])";
    assert_eq!(to_term(&ticket).unwrap().to_string(), written);
    assert_eq!(from_term::<HelpTicket>(&term(written)).unwrap(), ticket);
    assert_eq!(to_term(&None::<u8>).unwrap().to_string(), "none");
}

#[test]
fn a_mismatch_names_its_field() {
    let message = |text| {
        from_term::<HelpTicket>(&term(text))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message("help_ticket(ticket_id(1), none, [closed(300)], [])"),
        "in the field `states.after_days`: 300 is out of range for u8"
    );
    assert_eq!(
        message("help_ticket(ticket_id(1), ann, [], [])"),
        "in the field `owner`: expected option, found ann"
    );
    assert_eq!(
        message("ticket(1)"),
        "expected help_ticket/4, found ticket(1)"
    );
}

#[test]
fn a_long_list_is_read_and_a_deep_term_is_refused() {
    let long: Vec<u32> = from_term(&Term::from_iter(0..100_000)).unwrap();
    assert_eq!(long.len(), 100_000);
    let deep = (0..100_000).fold("wont_fix".into(), |inner: Term, _| {
        Term::compound("copied", [inner])
    });
    assert!(
        from_term::<State>(&deep)
            .unwrap_err()
            .to_string()
            .contains("max_depth")
    );
}

#[test]
fn an_answer_fills_a_struct_by_the_names_of_its_variables() {
    #[derive(Deserialize, PartialEq, Debug)]
    struct Row {
        user_name: String,
        state: State,
        note: Option<String>,
    }
    let row = |query| {
        Engine::new()
            .query(query)
            .first()
            .unwrap()
            .unwrap()
            .to::<Row>()
    };
    let found = row("UserName = ann, _STATE = wont_fix, Other = 1").unwrap();
    assert_eq!(
        (&*found.user_name, found.state, found.note),
        ("ann", State::WontFix, None)
    );
    let message = |query| row(query).unwrap_err().to_string();
    assert_eq!(message("State = wont_fix"), "missing field `user_name`");
    assert_eq!(
        message("User_Name = 1, State = wont_fix"),
        "in the field `user_name`: expected atom, found 1"
    );
}
