//! Control (ISO 7.8), and the steps that the library builds the rest of it from.

use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, CutLevel, Det, Machine, Next, Transfer};
use crate::term::{Cell, ListEnd};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("true", Access::Pure, &Det(succeed)).is("iso, control, output, enquiry"),
    Builtin::public("!", Access::Pure, &Det(succeed)).is("iso, control"),
    Builtin::public("fail", Access::Pure, &Det(fail)).is("iso, control, enquiry"),
    Builtin::public("false", Access::Pure, &Det(fail)).is("iso, control, enquiry"),
    Builtin::public("throw", Access::Pure, &Det(throw)).is("iso, control"),
    Builtin::public("call", Access::Pure, &Transfer(call::<1>)).is("iso, control, meta(0)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<2>)).is("iso, control, meta(1, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<3>)).is("iso, control, meta(2, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<4>))
        .is("iso, control, meta(3, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<5>))
        .is("iso, control, meta(4, ?, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<6>))
        .is("iso, control, meta(5, ?, ?, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<7>))
        .is("iso, control, meta(6, ?, ?, ?, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<8>))
        .is("iso, control, meta(7, ?, ?, ?, ?, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<9>))
        .is("control, meta(8, ?, ?, ?, ?, ?, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<10>))
        .is("control, meta(9, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
    Builtin::public("call", Access::Pure, &Transfer(call::<11>))
        .is("control, meta(10, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
    Builtin::internal("check_callable", Access::Pure, &Det(check_callable)),
    Builtin::internal("choice_level", Access::Pure, &Det(choice_level)),
    Builtin::internal("keep_level", Access::Pure, &Det(keep_level)),
    Builtin::internal("cut_to", Access::Pure, &Transfer(cut_to)),
    Builtin::internal("soft_cut", Access::Pure, &Det(soft_cut)),
    Builtin::internal("enter_catch", Access::Pure, &Det(enter_catch)),
    Builtin::internal("leave_catch", Access::Pure, &Det(leave_catch)),
    Builtin::internal("caught", Access::Pure, &Det(caught)),
    Builtin::internal("enter_cleanup", Access::Pure, &Det(enter_cleanup)),
    Builtin::internal("leave_cleanup", Access::Pure, &Det(leave_cleanup)),
    Builtin::internal("open_bag", Access::Pure, &Det(open_bag)),
    Builtin::internal("add_to_bag", Access::Pure, &Det(add_to_bag)),
    Builtin::internal("close_bag", Access::Pure, &Det(close_bag)),
];

/// `true`, and `!` as a whole goal of `call/1`, where it has nothing to cut.
fn succeed(_: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    Ok(true)
}

fn fail(_: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    Ok(false)
}

/// `throw(+Ball)`. ISO 7.8.10.
fn throw(_: &mut Machine, [ball]: [Cell; 1]) -> Result<bool> {
    Err(if ball.is_variable() {
        Throw::instantiation_error()
    } else {
        Throw::ball(ball)
    })
}

/// `call(:Goal, ?Extra...)`. ISO 7.8.3 and 8.15.4.
fn call<const ARITY: usize>(m: &mut Machine, arguments: [Cell; ARITY]) -> Result<Next> {
    let next = m.call_goal(arguments[0], &arguments[1..])?;
    if let Next::Call(target) = next {
        m.note_meta_call(ARITY - 1, target);
    }
    Ok(next)
}

fn check_callable(m: &mut Machine, [goal]: [Cell; 1]) -> Result<bool> {
    m.callable_functor(goal).map(|_| true)
}

/// `choice_level(?Level)`: the newest choice point.
fn choice_level(m: &mut Machine, [level]: [Cell; 1]) -> Result<bool> {
    m.unify(level, m.level_term(m.choice_level()))
}

/// `keep_level(+Level, -Term)`: a clause's own level, as a term like that of `choice_level/1`.
fn keep_level(m: &mut Machine, [level, term]: [Cell; 2]) -> Result<bool> {
    m.unify(term, m.level_term(CutLevel::from_term(level)))
}

fn cut_to(m: &mut Machine, [level]: [Cell; 1]) -> Result<Next> {
    let level = m.level_of(level)?;
    Ok(m.cut(level).unwrap_or(Next::Return))
}

fn soft_cut(m: &mut Machine, [level]: [Cell; 1]) -> Result<bool> {
    let level = m.level_of(level)?;
    m.soft_cut(level);
    Ok(true)
}

fn enter_catch(m: &mut Machine, [level]: [Cell; 1]) -> Result<bool> {
    let entered = m.enter_catch();
    m.unify(level, m.level_term(entered))
}

fn leave_catch(m: &mut Machine, [level]: [Cell; 1]) -> Result<bool> {
    m.leave_catch(m.level_of_catch(level));
    Ok(true)
}

fn caught(m: &mut Machine, [catcher]: [Cell; 1]) -> Result<bool> {
    m.catch_ball(catcher)
}

fn enter_cleanup(m: &mut Machine, [cleanup, level]: [Cell; 2]) -> Result<bool> {
    let entered = m.enter_cleanup(cleanup);
    m.unify(level, m.level_term(entered))
}

fn leave_cleanup(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    m.leave_cleanup();
    Ok(true)
}

/// `open_bag(?List, ?Tail)`: begins a `findall/4`. ISO 8.10.1.3.
fn open_bag(m: &mut Machine, [list, tail]: [Cell; 2]) -> Result<bool> {
    if tail == Cell::NIL && m.heap.measure_list(list).1 == ListEnd::Other {
        return Err(Throw::type_error("list", list));
    }
    m.open_bag();
    Ok(true)
}

fn add_to_bag(m: &mut Machine, [term]: [Cell; 1]) -> Result<bool> {
    m.add_to_bag(term).map(|()| true)
}

fn close_bag(m: &mut Machine, [list, tail]: [Cell; 2]) -> Result<bool> {
    let found = m.close_bag(tail)?;
    m.unify(list, found)
}
