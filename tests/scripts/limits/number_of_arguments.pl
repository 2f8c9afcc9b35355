wide(Arity, Goal) :- numlist(1, Arity, Numbers), Goal =.. [wide|Numbers].

?- wide(1024, _Fact), assertz(_Fact), functor(_Goal, wide, 1024), call(_Goal), arg(1024, _Goal, X).
% expect: X = 1024
?- wide(1025, _Fact), assertz(_Fact).
% expect error: representation_error(max_procedure_arity)
?- wide(1025, _Goal), call(_Goal).
% expect error: representation_error(max_procedure_arity)
?- dynamic(wide/1025).
% expect error: representation_error(max_procedure_arity)
?- current_prolog_flag(max_arity, Arity).
% expect: Arity = 268435455
?- functor(_, array, 268435456).
% expect error: representation_error(max_arity)
