//! The first pass: reading a body into a tree of [`Goal`]s, with each name resolved.
//!
//! Negation, `findall/3`, `catch/3` and their kin are expanded here into disjunctions, just as the
//! library defines them, so that the goals inside them are compiled too.

use super::body::has_variable_goal;
use super::goal::{Action, CHOICE_LEVEL, ENTER_CATCH, Goal, Simple, TRUE};
use super::matching::{self, Check};
use super::{Linker, Supervision, Target};
use crate::atom::{Atom, Atoms, Functor};
use crate::code::{Comparison, Site, SourceId};
use crate::term::{Cell, Heap};

const CALL: Functor = Functor::known("call", 1);

/// The body is past the limits.
struct TooLarge;

pub struct Reader<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) atoms: &'a Atoms,
    pub(super) linker: &'a mut dyn Linker,
    clause: Site,
    goals_left: usize,
    depth: usize,
    /// The variables that arithmetic has already used or bound, on every path to the current goal.
    numbers: Vec<Cell>,
}

impl<'a> Reader<'a> {
    const MAX_GOALS: usize = 2048;
    const MAX_DEPTH: usize = 160;
    /// Liveness takes time in proportion to the number of goals times the number of variables.
    const MAX_GOALS_TIMES_VARIABLES: usize = 1 << 21;

    pub fn new(
        heap: &'a mut Heap,
        atoms: &'a Atoms,
        linker: &'a mut dyn Linker,
        clause: Site,
    ) -> Self {
        Self {
            heap,
            atoms,
            linker,
            clause,
            goals_left: Self::MAX_GOALS,
            depth: 0,
            numbers: Vec::new(),
        }
    }

    /// A body that is to be `kept_whole` is stored as one term, and interpreted.
    pub fn read_body(mut self, body: Cell, kept_whole: bool) -> Goal {
        if kept_whole {
            self.goals_left = 0;
        } else if self.heap.tree_size(body, 256).is_none() {
            let variables = self.heap.variables(body).len();
            self.goals_left = self
                .goals_left
                .min(Self::MAX_GOALS_TIMES_VARIABLES / (variables + 1));
        }
        self.read(body).unwrap_or_else(|TooLarge| {
            const CALL_BODY: Functor = Functor::known("call_body", 2);
            let module = self.linker.module().unwrap_or(Atom::USER);
            let body = super::to_body_in(self.heap, body, module).unwrap_or(body);
            const KEEP_LEVEL: Functor = Functor::known("keep_level", 2);
            let [level, kept] = [(); 2].map(|()| self.heap.new_variable());
            let keep = self.helper(KEEP_LEVEL, &[level, kept], self.clause);
            let call = self.helper(CALL_BODY, &[body, kept], self.clause);
            Goal::and([Goal::CutLevel(level), keep, self.supervised(call, CALL)])
        })
    }

    /// A head of new variables, and the body with a first goal that unifies it with `head`.
    pub fn move_head_into_body(
        heap: &mut Heap,
        head: Cell,
        body: Goal,
        site: Site,
    ) -> (Cell, Goal) {
        let general = heap.new_skeleton(site.caller);
        let unify = Goal::Simple(Simple {
            action: Action::Unify,
            functor: site.caller,
            arguments: vec![general, head],
            site,
        });
        (general, Goal::and([unify, body]))
    }

    /// As `move_head_into_body`, for a `=>` rule. The body's first goals then succeed only if the
    /// call is an instance of `head`.
    pub fn match_head(mut self, head: Cell, body: Goal) -> (Cell, Goal) {
        const IDENTICAL: Functor = Functor::known("==", 2);
        const NONVAR: Functor = Functor::known("nonvar", 1);
        const SUBSUMES: Functor = Functor::known("subsumes_term", 2);
        let site = self.clause;
        if self.heap.tree_size(head, Self::MAX_GOALS / 8).is_none() {
            let (general, body) = Self::move_head_into_body(self.heap, head, body, site);
            return (
                general,
                Goal::and([self.helper(SUBSUMES, &[head, general], site), body]),
            );
        }
        let (general, checks) = matching::generalise(self.heap, head);
        let goals = checks.into_iter().map(|check| match check {
            Check::Identical(terms) => self.helper(IDENTICAL, &terms, site),
            Check::Shaped(terms) => Goal::and([
                self.helper(NONVAR, &terms[..1], site),
                Goal::Simple(Simple {
                    action: Action::Unify,
                    functor: site.caller,
                    arguments: terms.into(),
                    site,
                }),
            ]),
        });
        (general, Goal::and(goals.chain([body])))
    }

    fn read(&mut self, mut place: Cell) -> Result<Goal, TooLarge> {
        if self.depth == Self::MAX_DEPTH {
            return Err(TooLarge);
        }
        self.depth += 1;
        let mut goals = Vec::new();
        while let Some([first, rest]) = self.heap.unpack_places(place, Atom::COMMA) {
            goals.push(self.read(first)?);
            place = rest;
        }
        self.goals_left = self.goals_left.checked_sub(1).ok_or(TooLarge)?;
        goals.push(self.read_one(place)?);
        self.depth -= 1;
        Ok(Goal::and(goals))
    }

    fn read_one(&mut self, place: Cell) -> Result<Goal, TooLarge> {
        let Some(functor) = self.heap.functor(place) else {
            return Ok(self.call(place));
        };
        let arguments: Vec<Cell> = self.heap.places(place).collect();
        Ok(match (functor.name, &arguments[..]) {
            (Atom::TRUE, []) => TRUE,
            (Atom::FAIL | Atom::FALSE, []) => Goal::Fail,
            (Atom::CUT, []) => Goal::Cut,
            (Atom::ARROW | Atom::SOFT_ARROW, [_, _]) => self.read_choice(place, None)?,
            (Atom::SEMICOLON, &[left, right]) => self.read_choice(left, Some(right))?,
            (Atom::BAR, &[left, right])
                if self.linker.is_standard(self.atoms, functor)
                    && self.linker.supervision(self.atoms, functor) == Supervision::None =>
            {
                self.read_choice(left, Some(right))?
            }
            (Atom::COLON, &[module, goal]) => self.read_qualified(place, module, goal)?,
            _ => {
                let site = Site {
                    goal: functor,
                    position: self.linker.locate(place, functor),
                    ..self.clause
                };
                if self.linker.supervision(self.atoms, functor) == Supervision::Check {
                    let goal = self.qualified(place);
                    let call = self.helper(CALL, &[goal], site);
                    return Ok(self.supervised(call, functor));
                }
                let goal = match self.expand(&arguments, site)? {
                    Some(expansion) => expansion,
                    None => (self.expand_constraint(place, site))
                        .unwrap_or_else(|| self.simple(arguments, site)),
                };
                self.supervised(goal, functor)
            }
        })
    }

    /// `Module:Goal` is compiled as `Goal` would be in that module, if both are known.
    fn read_qualified(&mut self, place: Cell, module: Cell, goal: Cell) -> Result<Goal, TooLarge> {
        let is_known = has_variable_goal(self.heap, goal).is_ok()
            && self.linker.is_standard(self.atoms, Functor::QUALIFIED);
        let Some(module) = self.heap.atom(module).filter(|_| is_known) else {
            return Ok(self.call(place));
        };
        let outer = self.linker.module();
        self.linker.set_module(Some(module));
        let goal = self.read(goal);
        self.linker.set_module(outer);
        goal
    }

    /// A goal as `call/N` must be given it, to look it up in this module.
    fn qualified(&mut self, goal: Cell) -> Cell {
        match self.linker.module() {
            None | Some(Atom::USER) => goal,
            Some(module) => self.heap.new_compound(Atom::COLON, &[module.into(), goal]),
        }
    }

    /// `Left ; Right`, where `Left` may be an if-then of either kind.
    fn read_choice(&mut self, left: Cell, right: Option<Cell>) -> Result<Goal, TooLarge> {
        const SOFT_CUT: Functor = Functor::known("soft_cut", 1);
        let known = self.numbers.len();
        if let Some([condition, then]) = self.heap.unpack_places(left, Atom::ARROW) {
            let (condition, then) = (self.read(condition)?.first_solution(), self.read(then)?);
            return Ok(Goal::if_then_else(
                condition,
                then,
                self.read_else(right, known)?,
            ));
        }
        let left = match self.heap.unpack_places(left, Atom::SOFT_ARROW) {
            Some([condition, then]) => {
                let level = self.heap.new_variable();
                let enter = self.helper(CHOICE_LEVEL, &[level], self.clause);
                let leave = self.helper(SOFT_CUT, &[level], self.clause);
                Goal::and([enter, self.read_opaque(condition)?, leave, self.read(then)?])
            }
            None => self.read(left)?,
        };
        Ok(Goal::or(left, self.read_else(right, known)?))
    }

    /// Reads the other branch. What the first branch added to `numbers` does not hold in this one,
    /// or after the two join, so only the first `known` entries are kept.
    fn read_else(&mut self, place: Option<Cell>, known: usize) -> Result<Goal, TooLarge> {
        self.numbers.truncate(known);
        let goal = place.map_or(Ok(Goal::Fail), |place| self.read(place));
        self.numbers.truncate(known);
        goal
    }

    fn read_opaque(&mut self, place: Cell) -> Result<Goal, TooLarge> {
        let known = self.numbers.len();
        let goal = self.read(place)?;
        self.numbers.truncate(known);
        Ok(if goal.cuts() {
            Goal::Opaque(Box::new(goal))
        } else {
            goal
        })
    }

    /// Reads the goal argument of `findall/3` or the like. If a variable or a number stands for one
    /// of its goals, it is left to `call/1`, which checks the whole of it at run time.
    fn read_argument(&mut self, place: Cell) -> Result<Goal, TooLarge> {
        match has_variable_goal(self.heap, place) {
            Ok(false) => self.read_opaque(place),
            _ => Ok(self.call(place)),
        }
    }

    fn expand(&mut self, arguments: &[Cell], site: Site) -> Result<Option<Goal>, TooLarge> {
        const NOT_PROVABLE: Functor = Functor::known("\\+", 1);
        const NOT: Functor = Functor::known("not", 1);
        const NOT_UNIFIABLE: Functor = Functor::known("\\=", 2);
        const ONCE: Functor = Functor::known("once", 1);
        const IGNORE: Functor = Functor::known("ignore", 1);
        const FORALL: Functor = Functor::known("forall", 2);
        const FINDALL: Functor = Functor::known("findall", 3);
        const FINDALL_WITH_TAIL: Functor = Functor::known("findall", 4);
        const CATCH: Functor = Functor::known("catch", 3);
        const ALL: [Functor; 9] = [
            NOT_PROVABLE,
            NOT,
            NOT_UNIFIABLE,
            ONCE,
            IGNORE,
            FORALL,
            FINDALL,
            FINDALL_WITH_TAIL,
            CATCH,
        ];

        if let (Atom::CALL, [goal, extra @ ..]) = (site.goal.name, arguments)
            && self
                .linker
                .module()
                .is_some_and(|module| module != Atom::USER)
            && self.linker.is_standard(self.atoms, site.goal)
        {
            // Qualifying the goal here lets `call/N`, the commonest meta-call, do without a bridge.
            let arguments = [&[self.qualified(*goal)], extra].concat();
            return Ok(Some(self.helper(site.goal, &arguments, site)));
        }
        if self.atoms.is_swi()
            && let Some(goal) = self.expand_for_swi(arguments, site)
        {
            return Ok(Some(goal));
        }
        if !ALL.contains(&site.goal) || !self.linker.is_standard(self.atoms, site.goal) {
            return Ok(None);
        }
        Ok(Some(match (site.goal, arguments) {
            (NOT_UNIFIABLE, _) => Goal::not(Goal::Simple(Simple {
                action: Action::Unify,
                functor: site.goal,
                arguments: arguments.to_vec(),
                site,
            })),
            (ONCE, &[goal]) => {
                Goal::if_then_else(self.read_argument(goal)?.first_solution(), TRUE, Goal::Fail)
            }
            (IGNORE, &[goal]) => {
                Goal::if_then_else(self.read_argument(goal)?.first_solution(), TRUE, TRUE)
            }
            (FORALL, &[each, test]) => {
                let each = self.read_argument(each)?;
                Goal::not(Goal::and([
                    each,
                    Goal::not(self.read_argument(test)?.first_solution()),
                ]))
            }
            (FINDALL, &[template, goal, list]) => {
                self.expand_findall([template, goal, list, Cell::NIL], site)?
            }
            (FINDALL_WITH_TAIL, &[template, goal, list, tail]) => {
                self.expand_findall([template, goal, list, tail], site)?
            }
            (CATCH, &[goal, catcher, recovery]) => {
                self.expand_catch([goal, catcher, recovery], site)?
            }
            _ => Goal::not(self.read_argument(arguments[0])?.first_solution()),
        }))
    }

    /// In SWI-Prolog's dialect, compiles `string/1` in line. So is `arg/3`, with a branch to the
    /// version that enumerates if the position may be unbound.
    fn expand_for_swi(&mut self, arguments: &[Cell], site: Site) -> Option<Goal> {
        const STRING: Functor = Functor::known("string", 1);
        const IS_STRING: Functor = Functor::known("is_string", 1);
        const ARG: Functor = Functor::known("arg", 3);
        const VAR: Functor = Functor::known("var", 1);
        const EACH_ARG: Functor = Functor::known("each_arg", 3);
        let first = self.heap.deref(*arguments.first()?);
        let may_search = || {
            first.is_variable()
                && !self.numbers.contains(&first)
                && site.source != SourceId::LIBRARY
        };
        match site.goal {
            STRING if self.linker.is_standard(self.atoms, STRING) => {
                Some(self.helper(IS_STRING, arguments, site))
            }
            ARG if may_search() && self.linker.is_standard(self.atoms, ARG) => {
                Some(Goal::if_then_else(
                    self.helper(VAR, &[first], site),
                    self.helper(EACH_ARG, arguments, site),
                    self.simple(arguments.to_vec(), site),
                ))
            }
            _ => None,
        }
    }

    fn expand_findall(
        &mut self,
        [template, goal, list, tail]: [Cell; 4],
        site: Site,
    ) -> Result<Goal, TooLarge> {
        const OPEN_BAG: Functor = Functor::known("open_bag", 2);
        const ADD_TO_BAG: Functor = Functor::known("add_to_bag", 1);
        const CLOSE_BAG: Functor = Functor::known("close_bag", 2);
        let open = self.helper(OPEN_BAG, &[list, tail], site);
        let fill = Goal::and([
            self.read_argument(goal)?,
            self.helper(ADD_TO_BAG, &[template], site),
            Goal::Fail,
        ]);
        Ok(Goal::and([
            open,
            Goal::or(fill, self.helper(CLOSE_BAG, &[list, tail], site)),
        ]))
    }

    fn expand_catch(
        &mut self,
        [goal, catcher, recovery]: [Cell; 3],
        site: Site,
    ) -> Result<Goal, TooLarge> {
        const LEAVE_CATCH: Functor = Functor::known("leave_catch", 1);
        const CAUGHT: Functor = Functor::known("caught", 1);
        let level = self.heap.new_variable();
        let (enter, leave) = (
            self.helper(ENTER_CATCH, &[level], site),
            self.helper(LEAVE_CATCH, &[level], site),
        );
        let attempt = Goal::and([enter, self.read_argument(goal)?, leave]);
        let recover = Goal::and([
            self.helper(CAUGHT, &[catcher], site),
            self.read_argument(recovery)?,
        ]);
        Ok(Goal::or(attempt, recover))
    }

    fn call(&mut self, place: Cell) -> Goal {
        let site = Site {
            goal: CALL,
            position: self.linker.locate(place, CALL),
            ..self.clause
        };
        let goal = self.qualified(place);
        let call = self.helper(CALL, &[goal], site);
        self.supervised(call, CALL)
    }

    /// The goal, followed by a call to `true/0` if an assignment's rules need the clause's frame to
    /// stay on the stack while it runs.
    fn supervised(&mut self, goal: Goal, functor: Functor) -> Goal {
        const SUCCEED: Functor = Functor::known("true", 0);
        match self.linker.supervision(self.atoms, functor) {
            Supervision::None => goal,
            _ => Goal::and([goal, self.helper(SUCCEED, &[], self.clause)]),
        }
    }

    fn simple(&mut self, arguments: Vec<Cell>, mut site: Site) -> Goal {
        const UNIFY: Functor = Functor::known("=", 2);
        const IS: Functor = Functor::known("is", 2);
        let functor = site.goal;
        let action = match (
            self.linker.resolve(self.atoms, functor),
            Comparison::of_numbers(functor),
        ) {
            (Target::Builtin { .. }, _) if functor == UNIFY => Action::Unify,
            (Target::Builtin { .. }, _) if functor == IS => Action::Is,
            (Target::Builtin { .. }, Some(comparison)) => Action::Compare(comparison),
            (target, _) => Action::Call(target),
        };
        if self.atoms.is_swi() && matches!(action, Action::Is | Action::Compare(_)) {
            let variables = arguments.iter().flat_map(|&side| self.heap.variables(side));
            self.numbers.extend(variables);
        }
        if let Action::Call(Target::Builtin { internal: true, .. }) = action {
            site.goal = site.caller;
        }
        Goal::Simple(Simple {
            action,
            functor,
            arguments,
            site,
        })
    }

    pub(super) fn helper(&mut self, functor: Functor, arguments: &[Cell], site: Site) -> Goal {
        let action = Action::Call(self.linker.helper(self.atoms, functor));
        Goal::Simple(Simple {
            action,
            functor,
            arguments: arguments.to_vec(),
            site,
        })
    }
}
