//! Expressions, comparisons and connectives.

use super::{Piece, Setter, list, union};

/// A function, which may have no result.
type Function = fn(i128, i128) -> Option<i128>;

fn floored(x: i128, y: i128) -> Option<i128> {
    Some(x.checked_div(y)? - i128::from(x % y != 0 && (x < 0) != (y < 0)))
}

fn power(x: i128, y: i128) -> Option<i128> {
    let exponent = if x.abs() == 1 { y.abs() } else { y };
    Some(x.pow(exponent.try_into().ok()?))
}

/// `X` and `Y` stand for the operands.
const SHARED: &[(&str, Function)] = &[
    ("X + Y", |x, y| Some(x + y)),
    ("X - Y", |x, y| Some(x - y)),
    ("3 * X - 2 * Y", |x, y| Some(3 * x - 2 * y)),
    ("-(X)", |x, _| Some(-x)),
    ("min(X, Y)", |x, y| Some(x.min(y))),
    ("max(X, Y)", |x, y| Some(x.max(y))),
    ("X // Y", i128::checked_div),
    ("X rem Y", i128::checked_rem),
];
const CLPFD: &[(&str, Function)] = &[
    ("abs(X)", |x, _| Some(x.abs())),
    ("abs(X - Y)", |x, y| Some((x - y).abs())),
    ("X div Y", floored),
    ("X mod Y", |x, y| Some(x - floored(x, y)? * y)),
    ("X /\\ Y", |x, y| Some(x & y)),
    ("X \\/ Y", |x, y| Some(x | y)),
    ("xor(X, Y)", |x, y| Some(x ^ y)),
    ("\\(X)", |x, _| Some(!x)),
    ("msb(X)", |x, _| x.checked_ilog2().map(i128::from)),
    ("lsb(X)", |x, _| (x > 0).then(|| x.trailing_zeros().into())),
    ("popcount(X)", |x, _| {
        (x >= 0).then(|| x.count_ones().into())
    }),
];
const GNU: &[(&str, Function)] = &[
    ("dist(X, Y)", |x, y| Some((x - y).abs())),
    ("X / Y", |x, y| (x.checked_rem(y)? == 0).then(|| x / y)),
    ("quot_rem(X, Y, 1)", |x, y| {
        (x.checked_rem(y)? == 1).then(|| x / y)
    }),
];
/// These need values that are not huge, or the results here would overflow.
const PRODUCTS: &[(&str, Function)] =
    &[("X * Y", |x, y| Some(x * y)), ("X * X", |x, _| Some(x * x))];
/// And these need small variables for operands.
const POWERS: &[(&str, Function)] = &[
    ("X ^ Y", power),
    ("X ^ 3", |x, _| power(x, 3)),
    ("X ^ 4", |x, _| power(x, 4)),
    ("2 ^ X", |x, _| power(2, x)),
    ("X << Y", |x, y| Some(if y < 0 { x >> -y } else { x << y })),
    ("X >> Y", |x, y| Some(if y < 0 { x << -y } else { x >> y })),
];

type Relation = fn(&i128, &i128) -> bool;
type Connective = fn(bool, bool) -> bool;

pub const RELATIONS: [(&str, Relation); 6] = [
    ("#=", i128::eq),
    ("#\\=", i128::ne),
    ("#<", i128::lt),
    ("#=<", i128::le),
    ("#>", i128::gt),
    ("#>=", i128::ge),
];

/// The names in clpfd and in GNU Prolog, if there is one.
const CONNECTIVES: &[([&str; 2], Connective)] = &[
    (["#/\\", "#/\\"], |x, y| x && y),
    (["#\\/", "#\\/"], |x, y| x || y),
    (["#<==>", "#<=>"], |x, y| x == y),
    (["#\\", "##"], |x, y| x != y),
    (["#==>", "#==>"], |x, y| !x || y),
    (["#<==", ""], |x, y| x || !y),
    (["", "#\\/\\"], |x, y| !(x && y)),
    (["", "#\\\\/"], |x, y| !(x || y)),
    (["", "#\\<=>"], |x, y| x != y),
    (["", "#\\==>"], |x, y| x && !y),
];

impl Setter {
    fn expression(&mut self, depth: usize) -> Piece<Option<i128>> {
        if depth == 0 || self.dice.one_in(4) {
            let operand = self.operand();
            return Piece::new(operand.text.clone(), move |values| Some(operand.at(values)));
        }
        let largest = self.pool.iter().max().copied().unwrap_or(0);
        let (functions, depth) = match self.dice.roll(8) {
            0 if largest < 10 => (&POWERS[..if self.is_gnu { 4 } else { 6 }], 0),
            1..=2 if largest < 1 << 20 => (PRODUCTS, depth - 1),
            3..=4 => (if self.is_gnu { GNU } else { CLPFD }, depth - 1),
            _ => (SHARED, depth - 1),
        };
        let (form, function) = self.dice.pick(functions);
        let (x, y) = (self.expression(depth), self.expression(depth));
        let text = form.replace('^', if self.is_gnu { "**" } else { "^" });
        let text = format!("({})", text.replace('X', &x.text).replace('Y', &y.text));
        Piece::new(text, move |values| {
            function(
                x.at(values)?,
                if form.contains('Y') { y.at(values)? } else { 0 },
            )
        })
    }

    /// A sum with enough terms for the propagators of long ones.
    fn long_sum(&mut self) -> Piece<Option<i128>> {
        let factors: &[i128] = self.dice.pick(&[&[1][..], &[1, -1], &[1, 2, -3, 5]]);
        let terms = Vec::from_iter(
            (0..3 + self.dice.roll(12)).map(|_| (self.dice.pick(factors), self.expression(1))),
        );
        let texts = Vec::from_iter(terms.iter().map(|(a, x)| format!("({a}) * {}", x.text)));
        Piece::new(texts.join(" + "), move |values| {
            terms.iter().map(|(a, x)| Some(a * x.at(values)?)).sum()
        })
    }

    pub fn comparison(&mut self) -> Piece<bool> {
        let (name, relation) = RELATIONS[self.dice.weighted(&[3, 2, 1, 1, 1, 1])];
        let mark = if self.is_gnu && self.dice.one_in(4) {
            "#"
        } else {
            ""
        };
        let depths = [self.dice.roll(3), self.dice.roll(2)];
        let left = if self.dice.one_in(6) {
            self.long_sum()
        } else {
            self.expression(depths[0])
        };
        let right = self.expression(depths[1]);
        Piece::new(
            format!("({} {name}{mark} {})", left.text, right.text),
            move |values| {
                (left.at(values).zip(right.at(values))).is_some_and(|(x, y)| relation(&x, &y))
            },
        )
    }

    /// Its top is a connective, so that it is a goal.
    pub fn formula(&mut self, depth: usize) -> Piece<bool> {
        let (names, connective) = self.dice.pick(CONNECTIVES);
        let (name, x, y) = (
            names[usize::from(self.is_gnu)],
            self.part(depth),
            self.part(depth),
        );
        if name.is_empty() {
            return Piece::new(format!("(#\\ {})", x.text), move |values| !x.at(values));
        }
        let text = format!("({} {name} {})", x.text, y.text);
        Piece::new(text, move |values| connective(x.at(values), y.at(values)))
    }

    pub fn part(&mut self, depth: usize) -> Piece<bool> {
        match self.dice.roll(10) {
            0..=1 if depth > 1 => self.formula(depth - 1),
            2 if !self.is_gnu => {
                let (x, set) = (self.operand(), self.some_values());
                let text = format!("({} in {})", x.text, union(&set));
                Piece::new(text, move |values| set.contains(&x.at(values)))
            }
            3 if !self.is_gnu => self.table(),
            4 => {
                let truth = self.dice.one_in(2);
                Piece::new(u8::from(truth).to_string(), move |_| truth)
            }
            _ => self.comparison(),
        }
    }

    pub fn table(&mut self) -> Piece<bool> {
        let (width, height) = (1 + self.dice.roll(3), self.dice.pick(&[3, 12, 12, 70]));
        let row = |_| Vec::from_iter((0..width).map(|_| self.value()));
        let rows = Vec::from_iter((0..height).map(row));
        let (tuple, table) = (self.operands(width), list(rows.iter().map(list)));
        let text = match self.is_gnu {
            true => format!("fd_relation({table}, {})", tuple.text),
            false => format!("tuples_in([{}], {table})", tuple.text),
        };
        Piece::new(text, move |values| rows.contains(&tuple.at(values)))
    }
}
