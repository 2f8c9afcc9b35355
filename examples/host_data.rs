//! Rules over data that stays in the host: `cargo run --example host_data`.

use std::collections::BTreeMap;
use std::sync::{Arc, RwLock};

use hornlet::{Engine, Error, Term, View};

const RULES: &str = "
    recipe(pancakes, [flour-200, egg-2, milk-300]).
    recipe(omelette, [egg-3]).
    recipe(bread, [flour-500, yeast-7]).

    can_cook(Dish) :-
        recipe(Dish, Needs),
        forall(member(Item-Needed, Needs), ( stock(Item, Held), Held >= Needed )).

    running_low(Item) :- stock(Item, Held), Held < 3.
";

type Pantry = Arc<RwLock<BTreeMap<String, u32>>>;

/// `stock(?Item, ?Amount)`: one look-up if the item is known, and otherwise every entry in turn.
fn stock(pantry: &Pantry, item: &Term) -> Result<Vec<[Term; 2]>, Error> {
    let pantry = pantry.read().expect("no writer panics");
    let row = |(name, &amount): (&String, &u32)| [name.into(), amount.into()];
    match item.view() {
        View::Atom(name) => Ok(Vec::from_iter(pantry.get_key_value(name).map(row))),
        View::Variable(_) => Ok(pantry.iter().map(row).collect()),
        _ => Err(Error::expected("atom", item)),
    }
}

fn all(engine: &mut Engine, query: &str) -> Result<Vec<String>, Error> {
    let found: Vec<String> = engine
        .query(query)
        .into_iter()
        .map(|answer| answer?.get("X"))
        .collect::<Result<_, _>>()?;
    println!("{query}: {found:?}");
    Ok(found)
}

fn main() -> Result<(), Error> {
    let items = [("flour", 600), ("egg", 2), ("milk", 1000)];
    let pantry = Pantry::new(RwLock::new(
        items.map(|(name, amount)| (name.into(), amount)).into(),
    ));

    let mut engine = Engine::new();
    let shared = pantry.clone();
    engine.define_iter("stock", move |[item, _]| {
        Ok(stock(&shared, &item)?.into_iter().map(Ok))
    })?;
    engine.consult_str("recipes", RULES)?;

    assert_eq!(all(&mut engine, "can_cook(X)")?, ["pancakes"]);
    assert_eq!(all(&mut engine, "running_low(X)")?, ["egg"]);

    // The rules see a change at once: nothing was copied into the engine.
    pantry
        .write()
        .expect("no reader panics")
        .insert("egg".into(), 12);
    assert_eq!(all(&mut engine, "can_cook(X)")?, ["pancakes", "omelette"]);

    // A mistake in the rules gets the error that a builtin would throw.
    let error = all(&mut engine, "stock(42, X)").expect_err("42 is not an atom");
    println!("{error}");
    assert_eq!(
        error.to_string(),
        "uncaught exception: error(type_error(atom,42),stock/2)"
    );
    Ok(())
}
