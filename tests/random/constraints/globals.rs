//! Global constraints.

use super::formulas::RELATIONS;
use super::{Piece, Setter, list};

fn are_different(items: &[i128]) -> bool {
    (1..items.len()).all(|index| !items[..index].contains(&items[index]))
}

fn count(items: &[i128], value: i128) -> i128 {
    items.iter().filter(|&&item| item == value).count() as i128
}

fn are_apart((start, length): (i128, i128), (other, other_length): (i128, i128)) -> bool {
    start + length <= other || other + other_length <= start
}

impl Setter {
    pub fn global(&mut self) -> Piece<bool> {
        let length = 2 + self.dice.roll(3);
        let (items, x, y, value) = (
            self.operands(length),
            self.operand(),
            self.operand(),
            self.value(),
        );
        let (all, x_text, y_text) = (items.text.clone(), x.text.clone(), y.text.clone());
        let name = |names: [&'static str; 2]| names[usize::from(self.is_gnu)];
        let [different, element] = [
            ["all_different", "fd_all_different"],
            ["element", "fd_element_var"],
        ]
        .map(name);
        match self.dice.roll(8) {
            0 => Piece::new(format!("{different}({all})"), move |it| {
                are_different(&items.at(it))
            }),
            1 => self.table(),
            2 => Piece::new(format!("{element}({x_text}, {all}, {y_text})"), move |it| {
                (1..)
                    .zip(items.at(it))
                    .any(|pair| pair == (x.at(it), y.at(it)))
            }),
            3 => {
                let constants = self.some_values();
                let text = format!("{element}({x_text}, {}, {y_text})", list(&constants));
                Piece::new(text, move |it| {
                    (1..)
                        .zip(&constants)
                        .any(|pair| pair == (x.at(it), &y.at(it)))
                })
            }
            _ if self.is_gnu => self.gnu_global(items, x, y, value),
            _ => self.clpfd_global(items, x, y, value),
        }
    }

    fn gnu_global(
        &mut self,
        items: Piece<Vec<i128>>,
        x: Piece<i128>,
        y: Piece<i128>,
        value: i128,
    ) -> Piece<bool> {
        match self.dice.roll(5) {
            0 => {
                let (name, relation) =
                    self.dice
                        .pick(&[("fd_exactly", 0), ("fd_atmost", 3), ("fd_atleast", 5)]);
                let limit = self.dice.roll(3) as i128;
                let text = format!("{name}({limit}, {}, {value})", items.text);
                Piece::new(text, move |it| {
                    RELATIONS[relation].1(&count(&items.at(it), value), &limit)
                })
            }
            1 => {
                let (name, is_wanted) = self
                    .dice
                    .pick(&[("fd_prime", true), ("fd_not_prime", false)]);
                let is_prime = |n: i128| n > 1 && (2..=n.isqrt()).all(|divisor| n % divisor != 0);
                Piece::new(format!("{name}({})", x.text), move |it| {
                    is_prime(x.at(it)) == is_wanted
                })
            }
            2 => {
                let text = format!("fd_reified_in({}, 1, {value}, {})", x.text, y.text);
                Piece::new(text, move |it| {
                    i128::from((1..=value).contains(&x.at(it))) == y.at(it)
                })
            }
            _ => {
                let parts = Vec::from_iter((0..2 + self.dice.roll(6)).map(|_| self.part(1)));
                let formulas = list(parts.iter().map(|part| &part.text));
                let truths = move |it: &_| parts.iter().filter(|part| part.at(it)).count() as i128;
                match self.dice.roll(4) {
                    0 => Piece::new(format!("fd_at_most_one({formulas})"), move |it| {
                        truths(it) <= 1
                    }),
                    1 => Piece::new(format!("fd_at_least_one({formulas})"), move |it| {
                        truths(it) >= 1
                    }),
                    _ => Piece::new(
                        format!("fd_cardinality({formulas}, {})", x.text),
                        move |it| truths(it) == x.at(it),
                    ),
                }
            }
        }
    }

    fn clpfd_global(
        &mut self,
        items: Piece<Vec<i128>>,
        x: Piece<i128>,
        y: Piece<i128>,
        value: i128,
    ) -> Piece<bool> {
        let (all, length) = (items.text.clone(), items.at(&[0; _]).len());
        let (name, relation) = self.dice.pick(&RELATIONS);
        let numbers = Vec::from_iter((0..length).map(|_| self.dice.roll(4) as i128));
        match self.dice.roll(12) {
            0..=1 => Piece::new(format!("all_distinct({all})"), move |it| {
                are_different(&items.at(it))
            }),
            2 => Piece::new(
                format!(
                    "scalar_product({}, {all}, {name}, {})",
                    list(&numbers),
                    x.text
                ),
                move |it| {
                    relation(
                        &items.at(it).iter().zip(&numbers).map(|(a, b)| a * b).sum(),
                        &x.at(it),
                    )
                },
            ),
            3 => Piece::new(format!("circuit({all})"), move |it| {
                let successors = items.at(it);
                let next = |&node: &i128| successors.get(usize::try_from(node - 1).ok()?).copied();
                let tour =
                    Vec::from_iter(std::iter::successors(Some(1), next).skip(1).take(length));
                tour.len() == length && tour.ends_with(&[1]) && are_different(&tour)
            }),
            4 => {
                let keys = [value, value + 1];
                let text = format!(
                    "global_cardinality({all}, [({})-{}, ({})-{}])",
                    keys[0], x.text, keys[1], y.text
                );
                Piece::new(text, move |it| {
                    let counts = keys.map(|key| count(&items.at(it), key));
                    counts == [x.at(it), y.at(it)] && counts[0] + counts[1] == length as i128
                })
            }
            5 => {
                let others = self.operands(length);
                Piece::new(format!("lex_chain([{all}, {}])", others.text), move |it| {
                    items.at(it) <= others.at(it)
                })
            }
            6 => Piece::new(
                format!("serialized({all}, {})", list(&numbers)),
                move |it| {
                    let tasks = Vec::from_iter(items.at(it).into_iter().zip(numbers.clone()));
                    (1..length).all(|last| {
                        tasks[..last]
                            .iter()
                            .all(|&task| are_apart(task, tasks[last]))
                    })
                },
            ),
            7 => {
                let (z, w) = (self.operand(), self.operand());
                let text = format!(
                    "disjoint2([r({}, 2, {}, 1), r({}, 1, {}, 3)])",
                    x.text, y.text, z.text, w.text
                );
                Piece::new(text, move |it| {
                    are_apart((x.at(it), 2), (z.at(it), 1))
                        || are_apart((y.at(it), 1), (w.at(it), 3))
                })
            }
            8 => {
                let arcs =
                    format!("[arc(a, {value}, b), arc(a, 0, a), arc(b, 0, a), arc(b, 1, b)]");
                Piece::new(
                    format!("automaton({all}, [source(a), sink(a)], {arcs})"),
                    move |it| {
                        let step = |[a, b]: [bool; 2], label| {
                            [
                                (a || b) && label == 0,
                                a && label == value || b && label == 1,
                            ]
                        };
                        items.at(it).into_iter().fold([true, false], step)[0]
                    },
                )
            }
            9 => Piece::new(
                format!("chain({all}, #=<), sum({all}, {name}, {})", x.text),
                move |it| {
                    items.at(it).is_sorted() && relation(&items.at(it).iter().sum(), &x.at(it))
                },
            ),
            _ => self.cumulative(),
        }
    }

    fn cumulative(&mut self) -> Piece<bool> {
        let limit = 1 + self.dice.roll(3) as i128;
        let amount = |it: &mut Self| match (it.dice.one_in(4), 1 + it.dice.roll(2) as i128) {
            (true, _) => it.variable(),
            (false, amount) => Piece::new(amount.to_string(), move |_| amount),
        };
        let tasks = [(); 3].map(|()| [self.variable(), amount(self), amount(self)]);
        let texts = tasks
            .iter()
            .map(|[s, d, c]| format!("task({}, {}, _, {}, t)", s.text, d.text, c.text));
        Piece::new(
            format!("cumulative({}, [limit({limit})])", list(texts)),
            move |it| {
                let tasks = tasks
                    .each_ref()
                    .map(|task| task.each_ref().map(|part| part.at(it)));
                let load = |time| {
                    tasks
                        .iter()
                        .filter(|[s, d, _]| (*s..s + d).contains(&time))
                        .map(|task| task[2])
                        .sum::<i128>()
                };
                tasks
                    .iter()
                    .all(|&[start, length, used]| length > 0 && used >= 0 && load(start) <= limit)
            },
        )
    }
}
