% Goals and clauses as terms: SWI-Prolog's library(prolog_code).

%! comma_list(?Conjunction, ?List)
% List has the parts of Conjunction; there must be at least one.
comma_list(Conjunction, List) :-
    joined_list(',', Conjunction, List).

%! semicolon_list(?Disjunction, ?List)
% List has the parts of Disjunction; there must be at least one.
semicolon_list(Disjunction, List) :-
    joined_list(;, Disjunction, List).

joined_list(Operator, Term, List) :-
    (   var(Term)
    ->  require(list, List),
        List = [First|Rest],
        join_parts(Rest, First, Operator, Term)
    ;   require(acyclic, Term),
        joined_parts(Term, Operator, List, [])
    ).

join_parts([], Last, _, Last).
join_parts([Next|Parts], First, Operator, Term) :-
    Term =.. [Operator, First, Rest],
    join_parts(Parts, Next, Operator, Rest).

joined_parts(Term, Operator) -->
    (   { nonvar(Term), Term =.. [Operator, Left, Right] }
    ->  joined_parts(Left, Operator),
        joined_parts(Right, Operator)
    ;   [Term]
    ).

%! mkconj(@Left, @Right, -Conjunction)
% Conjunction is (Left, Right), without a part that is true.
mkconj(Left, Right, Conjunction) :-
    (   Left == true -> Conjunction = Right
    ;   Right == true -> Conjunction = Left
    ;   Conjunction = (Left, Right)
    ).

%! mkdisj(@Left, @Right, -Disjunction)
% Disjunction is (Left ; Right), without a part that is false or fail.
mkdisj(Left, Right, Disjunction) :-
    (   ( Left == false ; Left == fail ) -> Disjunction = Right
    ;   ( Right == false ; Right == fail ) -> Disjunction = Left
    ;   Disjunction = (Left ; Right)
    ).

%! pi_head(?Indicator, ?Head)
% Head is a goal for the predicate Name/Arity or Name//Arity.
pi_head(Indicator, Head) :-
    (   ( nonvar(Indicator), Indicator = _:_ ; nonvar(Head), Head = _:_ )
    ->  Indicator = Module:PlainIndicator,
        Head = Module:PlainHead,
        pi_head(PlainIndicator, PlainHead)
    ;   nonvar(Indicator), Indicator = Name//Written
    ->  Arity is Written + 2,
        functor(Head, Name, Arity)
    ;   Indicator = Name/Arity,
        functor(Head, Name, Arity)
    ).

%! head_name_arity(?Head, ?Name, ?Arity)
% Like functor/3, but the module of Head goes with Name.
head_name_arity(Head, Name, Arity) :-
    (   ( nonvar(Name), Name = _:_ ; nonvar(Head), Head = _:_ )
    ->  Name = Module:PlainName,
        pi_head(Module:PlainName/Arity, Head)
    ;   functor(Head, Name, Arity)
    ).

%! most_general_goal(+Goal, -General)
% General is Goal with a new variable for each argument.
most_general_goal(Goal, General) :-
    pi_head(Indicator, Goal),
    pi_head(Indicator, General).

%! extend_goal(+Goal, +Arguments, -Extended)
% Extended is Goal with Arguments added to its own.
extend_goal(Goal, Arguments, Extended) :-
    (   var(Goal)
    ->  Extended =.. [call, Goal|Arguments]
    ;   Goal = Module:Plain
    ->  Extended = Module:PlainExtended,
        extend_goal(Plain, Arguments, PlainExtended)
    ;   Goal =.. Parts,
        append(Parts, Arguments, All),
        Extended =.. All
    ).

%! is_control_goal(@Goal)
% Goal is a conjunction, a disjunction, an if-then or a negation.
is_control_goal(Goal) :-
    nonvar(Goal),
    memberchk(Goal, [(_, _), (_ ; _), (_ -> _), (_ *-> _), \+ _]).
