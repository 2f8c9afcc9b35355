choose(X) :- X #> 0, X #< 4, label([X]). %~ undefined_predicate: use_module(library(clpfd))
digits(Xs) :- Xs ins 0..9. %~ syntax_error: use_module(library(clpfd))
