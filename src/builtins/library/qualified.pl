% Goals that name a module. There is one name space, so the name makes no difference.

%! :(+Module, :Goal)
% Calls Goal.
_:Goal :-
    call(Goal).

%! :(+Module, :Goal, ?A) is meta(?, 1, ?)
% Calls Goal with one more argument, so that Module:Goal can be passed to call/2.
:(_, Goal, A) :-
    call(Goal, A).

%! :(+Module, :Goal, ?A, ?B) is meta(?, 2, ?, ?)
% Calls Goal with two more arguments, so that Module:Goal can be passed to call/3.
:(_, Goal, A, B) :-
    call(Goal, A, B).

%! :(+Module, :Goal, ?A, ?B, ?C) is meta(?, 3, ?, ?, ?)
% Calls Goal with three more arguments, so that Module:Goal can be passed to call/4.
:(_, Goal, A, B, C) :-
    call(Goal, A, B, C).

%! :(+Module, :Goal, ?A, ?B, ?C, ?D) is meta(?, 4, ?, ?, ?, ?)
% Calls Goal with four more arguments, so that Module:Goal can be passed to call/5.
:(_, Goal, A, B, C, D) :-
    call(Goal, A, B, C, D).
