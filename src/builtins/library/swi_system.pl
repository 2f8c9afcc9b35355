% Declarations and builtins of SWI-Prolog that its own library files count on.

%! expects_dialect(+Dialect)
% As the first directive of the first file, expects_dialect(swi) does what --dialect swi does.
expects_dialect(Dialect) :-
    require(atom, Dialect),
    (   current_prolog_flag(dialect, Dialect)
    ->  true
    ;   throw(error(permission_error(change, dialect, Dialect), expects_dialect/1))
    ).

%! det(+Indicators) is declaration
% Says that the predicates succeed once. hornlet does not check it, and warns of that.
det(_).

%! $(:Goal)
% Calls Goal, and throws determinism_error/4 unless it succeeds and leaves no choice point.
$(Goal) :-
    (   call_cleanup(Goal, Done = true)
    *-> ( Done == true -> true ; throw(error(determinism_error(Goal, det, nondet, guard_in_caller), ($)/1)) )
    ;   throw(error(determinism_error(Goal, det, fail, guard_in_caller), ($)/1))
    ).

%! predicate_options(+Indicator, +Argument, +Options) is declaration
% Describes a predicate's options to SWI-Prolog's tools. It changes nothing there or here.
predicate_options(_, _, _).

%! noprofile(+Indicators) is declaration
% Hides predicates from a profiler, of which there is none.
noprofile(_).

%! volatile(+Indicators) is declaration
% Keeps predicates out of saved states, of which there are none.
volatile(_).

%! '$clausable'(+Indicator) is declaration
% Lets clause/2 read a static predicate, as it always can with --dialect swi.
'$clausable'(_).

%! is_dict(@Term)
% Fails, because there are no dicts.
is_dict(_) :-
    fail.

%! is_dict(@Term, ?Tag)
% Fails likewise.
is_dict(_, _) :-
    fail.

%! unifiable(@Left, @Right, -Unifier)
% Unifier lists the Variable = Value that would unify Left and Right. Nothing is bound or woken.
unifiable(Left, Right, Unifier) :-
    term_variables(Left-Right, Variables),
    copy_term_nat(Variables-Left-Right, Values-Same-Same),
    findall(Marks, unifier_marks(Values, Marks), [Marks]),
    unifier_of(Marks, Variables, Values, [], Unifier).

% Of the variables that have become one, the first stands for the others.
unifier_marks([], []).
unifier_marks([Value|Values], [Mark|Marks]) :-
    ( var(Value) -> Value = seen, Mark = free ; Mark = bound ),
    unifier_marks(Values, Marks).

unifier_of([], [], [], Unifier, Unifier).
unifier_of([Mark|Marks], [Variable|Variables], [Value|Values], SoFar, Unifier) :-
    ( Mark == free -> Value = Variable, Next = SoFar ; Next = [Variable = Value|SoFar] ),
    unifier_of(Marks, Variables, Values, Next, Unifier).

%! '$skip_list'(-Length, @List, -Tail)
% Tail is what follows the Length elements at the start of List.
'$skip_list'(Length, List, Tail) :-
    skip_list(List, Count, End),
    ( End == fail -> list_after(Count, List, Rest) ; Rest = End ),
    Length = Count,
    Tail = Rest.

list_after(Count, List, Rest) :-
    (   Count =:= 0
    ->  Rest = List
    ;   List = [_|Tail],
        Fewer is Count - 1,
        list_after(Fewer, Tail, Rest)
    ).

%! '$filled_array'(-Array, +Name, +Arity, @Value)
% Array is a term Name/Arity, each argument of which is a copy of Value.
'$filled_array'(Array, Name, Arity, Value) :-
    findall(Value, between(1, Arity, _), Values),
    compound_name_arguments(Array, Name, Values).
