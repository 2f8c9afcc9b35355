% A partial evaluator. It specialises a matcher of regular expressions for one expression after another,
% asserts the clauses that are left, and runs those on some words.

:- dynamic(matches/2).
:- dynamic(accepts/3).
:- dynamic(within/2).
:- dynamic(version/3).
:- dynamic(residual/2).

% The program that is specialised. Its first argument is a stack of expressions.
matches([], []).
matches([Expression|Rest], Word) :- accepts(Expression, Rest, Word).

accepts(one(Letter), Rest, [Letter|Word]) :- matches(Rest, Word).
accepts(any, Rest, [_|Word]) :- matches(Rest, Word).
accepts(class(Letters), Rest, [Letter|Word]) :- within(Letter, Letters), matches(Rest, Word).
accepts(except(Other), Rest, [Letter|Word]) :- Letter \== Other, matches(Rest, Word).
accepts(all([]), Rest, Word) :- matches(Rest, Word).
accepts(all([First|Others]), Rest, Word) :- accepts(First, [all(Others)|Rest], Word).
accepts(either(Left, _), Rest, Word) :- accepts(Left, Rest, Word).
accepts(either(_, Right), Rest, Word) :- accepts(Right, Rest, Word).
accepts(maybe(Part), Rest, Word) :- accepts(either(Part, all([])), Rest, Word).
accepts(many(_), Rest, Word) :- matches(Rest, Word).
accepts(many(Part), Rest, Word) :- accepts(Part, [many(Part)|Rest], Word).
accepts(times(0, _), Rest, Word) :- matches(Rest, Word).
accepts(times(Count, Part), Rest, Word) :-
    Count > 0, Fewer is Count - 1, accepts(Part, [times(Fewer, Part)|Rest], Word).

within(Letter, [Letter|_]).
within(Letter, [_|Letters]) :- within(Letter, Letters).

expression(Count, all([many(class([a, b, c])), one(a), times(Count, class([a, b])), maybe(one(c))])).
expression(Count, all([times(Count, either(one(a), all([one(b), maybe(one(c))]))), many(any)])).
expression(Count, many(either(all([one(a), times(Count, except(c))]), either(one(b), one(c))))).
expression(Count, all([many(any), times(Count, either(all([one(a), one(b)]), one(c))), many(except(a))])).

result(Clauses-Matched) :-
    findall(Word, ( between(1, 40, Seed), word(12, Seed, Word) ), Words),
    findall(Size-Hits,
            ( between(1, 6, Count), expression(Count, Expression), try(Expression, Words, Size, Hits) ),
            Outcomes),
    totals(Outcomes, 0, Clauses, 0, Matched).

try(Expression, Words, Size, Hits) :-
    retractall(version(_, _, _)),
    retractall(residual(_, _)),
    specialised(matches([Expression], Word), Goal),
    findall(Body, clause(residual(_, _), Body), Bodies),
    length(Bodies, Size),
    findall(Word, ( member(Word, Words), once(Goal) ), Accepted),
    length(Accepted, Hits).

totals([], Clauses, Clauses, Matched, Matched).
totals([Size-Hits|Outcomes], Clauses0, Clauses, Matched0, Matched) :-
    Clauses1 is Clauses0 + Size,
    Matched1 is Matched0 + Hits,
    totals(Outcomes, Clauses1, Clauses, Matched1, Matched).

word(0, _, []) :- !.
word(Length, Seed, [Letter|Letters]) :-
    Next is (Seed * 1103 + 12345) mod 65521,
    Kind is Next mod 5,
    nth0(Kind, [a, b, c, a, b], Letter),
    Shorter is Length - 1,
    word(Shorter, Next, Letters).

% specialised(+Goal, -Call): Call does what Goal does, by a version that is made if there is none yet.
specialised(Goal, Call) :-
    generalised(Goal, General),
    copy_term(General, Key),
    numbervars(Key, 0, _),
    (   version(Key, Goal, Known)
    ->  Call = Known
    ;   findall(made, version(_, _, _), Versions),
        length(Versions, Number),
        term_variables(General, Variables),
        Arguments =.. [arguments|Variables],
        assertz(version(Key, General, residual(Number, Arguments))),
        findall(Arguments-Goals, ( clause(General, Body), unfolded(Body, Goals, []) ), Resultants),
        forall(member(Head-Goals, Resultants), add_clause(residual(Number, Head), Goals)),
        version(Key, Goal, Call)
    ).

% What is known of the word is forgotten, or there would be no end to the versions.
generalised(matches(Stack, _), matches(Stack, _)).

unfolded(true, Goals, Goals) :- !.
unfolded((First, Second), Goals0, Goals) :- !,
    unfolded(First, Goals0, Goals1),
    unfolded(Second, Goals1, Goals).
unfolded(Goal, Goals0, Goals) :-
    treatment(Goal, Treatment),
    treated(Treatment, Goal, Goals0, Goals).

treatment(matches(_, _), memoise) :- !.
treatment(Goal, Treatment) :-
    inputs(Goal, Inputs), !,
    ( term_variables(Inputs, []) -> Treatment = evaluate ; Treatment = keep ).
treatment(_, unfold).

inputs(_ is Expression, Expression).
inputs(Left > Right, Left-Right).
inputs(Left \== Right, Left-Right).

treated(evaluate, Goal, Goals, Goals) :- call(Goal).
treated(keep, Goal, [kept(Goal)|Goals], Goals).
treated(memoise, Goal, [memoised(Goal)|Goals], Goals).
treated(unfold, Goal, Goals0, Goals) :- clause(Goal, Body), unfolded(Body, Goals0, Goals).

add_clause(Head, Goals) :-
    body(Goals, Body),
    assertz((Head :- Body)).

body([], true).
body([Goal|Goals], Body) :-
    residue(Goal, Call),
    ( Goals == [] -> Body = Call ; Body = (Call, Calls), body(Goals, Calls) ).

residue(kept(Goal), Goal).
residue(memoised(Goal), Call) :- specialised(Goal, Call).
