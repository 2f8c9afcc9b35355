% Polymorphic type inference, by a meta-interpreter that reads its rules with clause/2.

:- dynamic(typed/3).
:- dynamic(declared/3).

typed(_, Number, int) :- number(Number).
typed(Context, var(Name), Type) :- declared(Context, Name, Type).
typed(Context, lambda(Name, Body), (From -> To)) :- typed([Name-one(From)|Context], Body, To).
typed(Context, apply(Function, Argument), To) :-
    typed(Context, Function, Type),
    typed(Context, Argument, From),
    unify_with_occurs_check(Type, (From -> To)).
typed(Context, pair(Left, Right), A * B) :- typed(Context, Left, A), typed(Context, Right, B).
typed(Context, let(Name, Value, Body), Type) :-
    typed(Context, Value, Own),
    typed([Name-any(Own)|Context], Body, Type).

declared([Name-one(Type)|_], Name, Type).
declared([Name-any(Scheme)|_], Name, Type) :- copy_term(Scheme, Type).
declared([Other-_|Context], Name, Type) :- Other \== Name, declared(Context, Name, Type).

prove(true) :- !.
prove((First, Second)) :- !, prove(First), prove(Second).
prove(Goal) :- is_rule(Goal), !, clause(Goal, Body), prove(Body).
prove(Goal) :- call(Goal).

is_rule(typed(_, _, _)).
is_rule(declared(_, _, _)).

result(Size) :-
    expression(9, Body),
    Twice = lambda(f, lambda(x, apply(var(f), apply(var(f), var(x))))),
    prove(typed([], let(id, lambda(x, var(x)), let(twice, Twice, Body)), Type)),
    size(Type, Size).

expression(0, apply(var(id), 1)) :- !.
expression(Depth, apply(apply(var(twice), var(id)), pair(Part, Part))) :-
    Below is Depth - 1,
    expression(Below, Part).

size(Term, 1) :- \+ compound(Term), !.
size(Term, Size) :- Term =.. [_|Parts], maplist(size, Parts, Sizes), sum_list([1|Sizes], Size).
