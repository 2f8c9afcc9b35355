% What table/1 accepts, and how a tabled predicate shows itself.
:- table cost(_, min) as incremental, word//0, empty/1.
:- dynamic([price/2], [incremental(true)]).
cost(Item, Cost) :- price(Item, Cost).
word --> [].
price(tea, 3).

?- cost(tea, Before), assertz(price(tea, 2)), cost(tea, After).
% expect: After = 2, Before = 3
?- empty(_).
% expect: false
?- once(predicate_property(word(_, _), tabled)), \+ predicate_property(price(_, _), tabled).
% expect: true
?- listing(cost).
% expect output: :- table(cost(_, min) as incremental).
% expect output: 
% expect output: cost(A, B) :-
% expect output:     price(A, B).
% expect output: 
% expect: true
?- table(late/1), assertz((late(_X) :- late(_X))), assertz(late(1)), late(Y).
% expect: Y = 1
?- table(_).
% expect error: instantiation_error
?- table(p(smallest)).
% expect error: domain_error(tabled_mode,smallest)
?- table(p(lattice(join/2))).
% expect error: domain_error(predicate_of_arity_3,join/2)
?- table(as(p/1, quick)).
% expect error: domain_error(table_option,quick)
?- table(atom/1).
% expect error: permission_error(modify,static_procedure,atom/1)
?- current_op(_, _, table).
% expect: false
?- table(as(seen/1, (incremental, (dynamic)))), \+ seen(_), assertz(seen(1)), assertz(seen(1)), findall(_X, seen(_X), Tabled), untable(seen/1), findall(_X, seen(_X), Plain).
% expect: Plain = [1,1], Tabled = [1]
?- table(as(p/1, max_answers(3))).
% expect error: domain_error(table_option,max_answers(3))
?- table(m:loud/0), assertz((m:loud :- writeln(work))), m:loud, abolish_module_tables(user), m:loud, abolish_module_tables(m), m:loud.
% expect output: work
% expect output: work
% expect: true
