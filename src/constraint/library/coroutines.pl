% Goals that wait until variables are bound.
%
% The attributes freeze, dif and when are lists of waiting(State, Goal, Variables), the latest first.
% One such term is shared by all the Variables that can wake it. Its State turns from open to done.

%! freeze(?Variable, :Goal) is defers
% Calls Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   nonvar(Variable)
    ->  call(Goal)
    ;   add_waiting(Variable, freeze, waiting(open, freeze(Variable, Goal), []))
    ).

%! dif(?Left, ?Right)
% The terms are different, however their variables are bound later.
dif(Left, Right) :-
    (   atomic(Left), atomic(Right)
    ->  Left \== Right
    ;   dif_equations([Left = Right], [])
    ).

% dif_equations(+Some, +Others): not all of these equations come to hold. Only the first few are
% watched, so that a binding in one of two long lists takes no longer than in a short one.
dif_equations(Some, Others) :-
    equation_sides(Some, Lefts, Rights),
    (   unifiable(Lefts, Rights, Reversed)
    ->  dif_prepend(Reversed, Others, Equations),
        Equations = [_|_],
        dif_split(8, Equations, Watched, Rest),
        (   Reversed == []
        ->  dif_equations(Watched, Rest)
        ;   equation_variables(Watched, Variables),
            wait_for(Variables, dif, dif(Watched, Rest))
        )
    ;   true
    ).

dif_prepend([], Equations, Equations).
dif_prepend([Equation|Reversed], Others, Equations) :-
    dif_prepend(Reversed, [Equation|Others], Equations).

dif_split(Count, Equations, Some, Rest) :-
    (   Count > 0, Equations = [Equation|More]
    ->  Some = [Equation|Others],
        Fewer is Count - 1,
        dif_split(Fewer, More, Others, Rest)
    ;   Some = [],
        Rest = Equations
    ).

equation_sides([], [], []).
equation_sides([Left = Right|Equations], [Left|Lefts], [Right|Rights]) :-
    equation_sides(Equations, Lefts, Rights).

% The variables whose binding could decide one of the equations.
equation_variables([], []).
equation_variables([Left = Right|Equations], Variables) :-
    (   nonvar(Left)
    ->  term_variables(Left = Right, Variables, Rest)
    ;   var(Right)
    ->  Variables = [Left, Right|Rest]
    ;   Variables = [Left|Rest]
    ),
    equation_variables(Equations, Rest).

%! when(+Condition, :Goal) is defers
% Calls Goal as soon as Condition holds: nonvar/1, ground/1 or ?=/2, joined by commas and semicolons.
when(Condition, Goal) :-
    check_when(Condition, Condition),
    when_holds(Condition, Goal).

check_when(Part, Whole) :-
    (   var(Part)
    ->  instantiation_error(Part)
    ;   ( Part = nonvar(_) ; Part = ground(_) ; Part = ?=(_, _) )
    ->  true
    ;   ( Part = (Left, Right) ; Part = (Left ; Right) )
    ->  check_when(Left, Whole),
        check_when(Right, Whole)
    ;   domain_error(when_condition, Whole)
    ).

when_holds(Condition, Goal) :-
    when_left(Condition, Left, Variables, []),
    (   Left == true
    ->  call(Goal)
    ;   wait_for(Variables, when, when(Left, Goal))
    ).

% when_left(+Condition, -Left)//: Left is what does not hold yet. The list has the variables to watch.
when_left(nonvar(Term), Left) -->
    (   { var(Term) }
    ->  [Term], { Left = nonvar(Term) }
    ;   { Left = true }
    ).
when_left(ground(Term), Left) -->
    (   { term_variables(Term, [Variable|_]) }
    ->  [Variable], { Left = ground(Term) }
    ;   { Left = true }
    ).
when_left(?=(One, Other), Left, Variables, Rest) :-
    (   unifiable(One, Other, [Equation|Equations])
    ->  Left = ?=(One, Other),
        equation_variables([Equation|Equations], Own),
        append(Own, Rest, Variables)
    ;   Left = true,
        Variables = Rest
    ).
when_left((First, Second), Left) -->
    when_left(First, FirstLeft),
    (   { FirstLeft == true }
    ->  when_left(Second, Left)
    ;   { Left = (FirstLeft, Second) }
    ).
when_left((Either ; Or), Left) -->
    when_left(Either, EitherLeft),
    when_left(Or, OrLeft),
    { ( EitherLeft == true ; OrLeft == true ) -> Left = true ; Left = (EitherLeft ; OrLeft) }.

wait_for(Variables, Name, Goal) :-
    add_to_each(Variables, Name, waiting(open, Goal, Variables)).

add_to_each([], _, _).
add_to_each([Variable|Variables], Name, Waiting) :-
    add_waiting(Variable, Name, Waiting),
    add_to_each(Variables, Name, Waiting).

add_waiting(Variable, Name, Waiting) :-
    (   get_attr(Variable, Name, Earlier)
    ->  put_attr(Variable, Name, [Waiting|Earlier])
    ;   put_attr(Variable, Name, [Waiting])
    ).

% coroutines_woken(+Name, +Waiting, +Value): a variable with that attribute has been bound.
coroutines_woken(Name, Waiting, Value) :-
    (   Name == freeze, var(Value)
    ->  ( get_attr(Value, freeze, Others) -> append(Waiting, Others, All) ; All = Waiting ),
        put_attr(Value, freeze, All)
    ;   run_waiting(Waiting, Name)
    ).

run_waiting([], _).
run_waiting([Waiting|Earlier], Name) :-
    run_waiting(Earlier, Name),
    (   Waiting = waiting(open, Goal, Variables)
    ->  ( Variables == [] -> true ; setarg(1, Waiting, done), forget_done(Variables, Name) ),
        resume_waiting(Goal)
    ;   true
    ).

resume_waiting(freeze(_, Goal)) :- call(Goal).
resume_waiting(dif(Some, Others)) :- dif_equations(Some, Others).
resume_waiting(when(Condition, Goal)) :- when_holds(Condition, Goal).

% A variable that nothing waits for any more becomes a plain one again.
forget_done([], _).
forget_done([Variable|Variables], Name) :-
    (   get_attr(Variable, Name, [waiting(done, _, _)|Earlier])
    ->  drop_done(Earlier, Open),
        ( Open == [] -> del_attr(Variable, Name) ; put_attr(Variable, Name, Open) )
    ;   true
    ),
    forget_done(Variables, Name).

drop_done(Waiting, Open) :-
    (   Waiting = [waiting(done, _, _)|Earlier]
    ->  drop_done(Earlier, Open)
    ;   Open = Waiting
    ).
