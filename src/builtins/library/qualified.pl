% Qualified goals whose qualifier is not an atom. The compiler and call/N deal with the others.
%
% The default dialect ignores such a qualifier.

%! :(+Module, :Goal)
% Calls Goal in Module.
Module:Goal :-
    check_qualifier(Module),
    call(Goal).

%! :(+Module, :Goal, ?A) is meta(?, 1, ?)
% Calls Goal with one more argument, so that Module:Goal can be passed to call/2.
:(Module, Goal, A) :-
    check_qualifier(Module),
    call(Goal, A).

%! :(+Module, :Goal, ?A, ?B) is meta(?, 2, ?, ?)
% Calls Goal with two more arguments, so that Module:Goal can be passed to call/3.
:(Module, Goal, A, B) :-
    check_qualifier(Module),
    call(Goal, A, B).

%! :(+Module, :Goal, ?A, ?B, ?C) is meta(?, 3, ?, ?, ?)
% Calls Goal with three more arguments, so that Module:Goal can be passed to call/4.
:(Module, Goal, A, B, C) :-
    check_qualifier(Module),
    call(Goal, A, B, C).

%! :(+Module, :Goal, ?A, ?B, ?C, ?D) is meta(?, 4, ?, ?, ?, ?)
% Calls Goal with four more arguments, so that Module:Goal can be passed to call/5.
:(Module, Goal, A, B, C, D) :-
    check_qualifier(Module),
    call(Goal, A, B, C, D).

check_qualifier(Module) :-
    ( current_prolog_flag(dialect, swi) -> must_be(atom, Module) ; true ).
