% The goals that attributed variables stand for.

%! copy_term(@Term, -Copy, -Goals)
% Copy is a copy of Term without attributes, and calling the Goals gives them back to it.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    plain_with_goals(Variables, Term, Plain),
    Plain = Copy-Goals.

% Finding the goals may change attributes, which backtracking undoes.
plain_with_goals(Variables, Term, Plain) :-
    findall(Found,
            (   sort(Variables, ByAge),
                fd_residue(ByAge, Constraints),
                fd_qualified(Constraints, Goals, Others),
                once(variable_goals(ByAge, Others, [])),
                copy_term_nat(Term-Goals, Found)
            ),
            [Plain]).

% clpfd's goals name their module if the program has not imported it into user.
fd_qualified([]) --> [].
fd_qualified([Goal|Goals]) -->
    (   { predicate_property(user:Goal, defined) }
    ->  [Goal]
    ;   [clpfd:Goal]
    ),
    fd_qualified(Goals).

variable_goals([]) --> [].
variable_goals([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) }
    ->  each_attribute_goals(Attributes, Variable)
    ;   []
    ),
    variable_goals(Variables).

each_attribute_goals([], _) --> [].
each_attribute_goals(att(Name, Value, More), Variable) -->
    (   { Name == clpfd, fd_constrained(Variable) }
    ->  []
    ;   { is_coroutine(Name, Value) }
    ->  waiting_goals(Value)
    ;   { predicate_property(Name:attribute_goals(_, _, _), defined) },
        call(Name:attribute_goals(Variable))
    ->  []
    ;   [put_attr(Variable, Name, Value)]
    ),
    each_attribute_goals(More, Variable).

waiting_goals([]) --> [].
waiting_goals([Waiting|Earlier]) -->
    waiting_goals(Earlier),
    (   { Waiting = waiting(open, Goal, _) }
    ->  { setarg(1, Waiting, done) },
        waiting_goal(Goal)
    ;   []
    ).

waiting_goal(freeze(Variable, Goal)) --> [freeze(Variable, Goal)].
waiting_goal(when(Condition, Goal)) --> [when(Condition, Goal)].
waiting_goal(dif(Some, Others)) -->
    { append(Some, Others, Equations), equation_sides(Equations, Lefts, Rights) },
    (   { Equations = [Left = Right] }
    ->  [dif(Left, Right)]
    ;   { Left =.. [f|Lefts], Right =.. [f|Rights] },
        [dif(Left, Right)]
    ).

% pending_goals(+Variables, -Goals): unlike those of copy_term/3, the Goals are about the very Variables.
pending_goals(Variables, Goals) :-
    term_attvars(Variables, Reached),
    all_attributes(Reached, Attributes),
    term_variables(Reached-Attributes, Originals),
    plain_with_goals(Variables, Originals, Copies-Goals),
    restore_originals(Copies, Originals).

all_attributes([], []).
all_attributes([Variable|Variables], [Attributes|Others]) :-
    attribute_chain(Variable, Attributes),
    all_attributes(Variables, Others).

restore_originals([], []).
restore_originals([Copy|Copies], [Original|Originals]) :-
    ( var(Copy), \+ attvar(Copy) -> Copy = Original ; true ),
    restore_originals(Copies, Originals).

% answer_goals(+Answer): the engine calls this for an answer that has attributed variables. The last
% argument of Answer is for the goals.
answer_goals(Answer) :-
    term_attvars(Answer, Variables),
    pending_goals(Variables, Goals),
    functor(Answer, _, Last),
    arg(Last, Answer, Goals).

%! frozen(@Term, -Goal)
% Goal is the conjunction of the goals that wait for the variables of Term, or true.
frozen(Term, Goal) :-
    term_attvars(Term, Variables),
    pending_goals(Variables, Goals),
    goals_conjoined(Goals, Conjunction),
    Goal = Conjunction.

goals_conjoined([], true).
goals_conjoined([Goal|Goals], Conjunction) :-
    (   Goals == []
    ->  Conjunction = Goal
    ;   Conjunction = (Goal, Rest),
        goals_conjoined(Goals, Rest)
    ).

%! call_residue_vars(:Goal, -Variables)
% Calls Goal. Variables are those that it has left waiting, even if nothing else refers to them.
call_residue_vars(Goal, Variables) :-
    begin_residue(Mark),
    call(Goal),
    residue_since(Mark, Variables).
