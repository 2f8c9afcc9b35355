% Predicates that get their clauses as the program runs, or that it can do without.
:- dynamic seen/1, score/2.
:- discontiguous shape/1.
:- op(700, xfx, likes).

shape(square).
ann likes tea.
shape(circle).

remember(X) :- \+ seen(X), assertz(seen(X)), assertz(history(X)).
recall(X, Points) :- history(X), score(X, Points).
reset :- retractall(cache(_)), \+ cache(_).
optional :- ( current_predicate(plug_in/0) -> plug_in ; true ).
portable(T) :- catch(vendor_clock(T), _, T = 0).

:- if(current_prolog_flag(bounded, true)).
largest(N) :- vendor_limit(N).
:- else.
largest(inf).
:- endif.
