next(X, Y) :- Y is X + 1.

chain(0, X, X, true, []) :- !.
chain(N, X0, X, ( next(X0, X1), Goals ), [X1|Rest]) :- M is N - 1, chain(M, X1, X, Goals, Rest).

% Every variable is alive across every goal.
sum_of_chain(Length, Sum) :-
    chain(Length, 0, _, Body, Variables),
    assertz(( wide(Length, Variables) :- Body )),
    wide(Length, Numbers),
    sum_list(Numbers, Sum).

% A look-up by each of twelve arguments in turn wants more indexes than a predicate gets.
row(N, Row) :- length(Numbers, 12), maplist(=(N), Numbers), Row =.. [row|Numbers].
found_by(Place, Row) :- functor(Row, row, 12), arg(Place, Row, 17), call(Row).

?- sum_of_chain(100, Sum).
% expect: Sum = 5050
?- sum_of_chain(2500, Sum).
% expect: Sum = 3126250
?- forall(( between(1, 40, _N), row(_N, _Row) ), assertz(_Row)),
   aggregate_all(count, ( between(1, 12, _Place), found_by(_Place, _Found), row(17, _Found) ), Count).
% expect: Count = 12
