% Lambda expressions: Parameters>>Goal, or Free/Parameters>>Goal.
%
% The expression is copied for each call, so its variables start unbound every time, except those in
% Free and those that are already bound.

%! >>(+Parameters, :Goal)
% Calls a copy of Goal, as in maplist([X, Y]>>(Y is X * X), Xs, Ys); write Free/[X] to share Free.
Parameters >> Goal :-
    call_lambda(Parameters, Goal, []).

%! >>(+Parameters, :Goal, ?A) is meta(?, 1, ?)
% Calls a lambda expression with one argument.
>>(Parameters, Goal, A) :-
    call_lambda(Parameters, Goal, [A]).

%! >>(+Parameters, :Goal, ?A, ?B) is meta(?, 2, ?, ?)
% Calls a lambda expression with two arguments.
>>(Parameters, Goal, A, B) :-
    call_lambda(Parameters, Goal, [A, B]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C) is meta(?, 3, ?, ?, ?)
% Calls a lambda expression with three arguments.
>>(Parameters, Goal, A, B, C) :-
    call_lambda(Parameters, Goal, [A, B, C]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D) is meta(?, 4, ?, ?, ?, ?)
% Calls a lambda expression with four arguments.
>>(Parameters, Goal, A, B, C, D) :-
    call_lambda(Parameters, Goal, [A, B, C, D]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D, ?E) is meta(?, 5, ?, ?, ?, ?, ?)
% Calls a lambda expression with five arguments.
>>(Parameters, Goal, A, B, C, D, E) :-
    call_lambda(Parameters, Goal, [A, B, C, D, E]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D, ?E, ?F) is meta(?, 6, ?, ?, ?, ?, ?, ?)
% Calls a lambda expression with six arguments.
>>(Parameters, Goal, A, B, C, D, E, F) :-
    call_lambda(Parameters, Goal, [A, B, C, D, E, F]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is meta(?, 7, ?, ?, ?, ?, ?, ?, ?)
% Calls a lambda expression with seven arguments.
>>(Parameters, Goal, A, B, C, D, E, F, G) :-
    call_lambda(Parameters, Goal, [A, B, C, D, E, F, G]).

call_lambda(Parameters, Goal, Arguments) :-
    require(nonvar, Parameters),
    (   Parameters = Free/List
    ->  copy_term(Free/List-Goal, Free/Copies-Body)
    ;   copy_term(Parameters-Goal, Copies-Body)
    ),
    require(list, Copies),
    bind_parameters(Copies, Arguments, Extra),
    (   Extra == []
    ->  call(Body)
    ;   apply(Body, Extra)
    ).

bind_parameters([], Extra, Extra).
bind_parameters([Parameter|Parameters], Arguments, Extra) :-
    (   Arguments = [Argument|Rest]
    ->  Parameter = Argument,
        bind_parameters(Parameters, Rest, Extra)
    ;   domain_error(lambda_parameters, [Parameter|Parameters])
    ).

%! /(+Free, :Goal)
% Calls a copy of Goal that shares only the variables in Free, written {X, Y}.
/(Free, Goal) :-
    call_sharing(Free, Goal, []).

%! /(+Free, :Goal, ?A) is meta(?, 1, ?)
% Calls Free/Goal with one more argument.
/(Free, Goal, A) :-
    call_sharing(Free, Goal, [A]).

%! /(+Free, :Goal, ?A, ?B) is meta(?, 2, ?, ?)
% Calls Free/Goal with two more arguments.
/(Free, Goal, A, B) :-
    call_sharing(Free, Goal, [A, B]).

%! /(+Free, :Goal, ?A, ?B, ?C) is meta(?, 3, ?, ?, ?)
% Calls Free/Goal with three more arguments.
/(Free, Goal, A, B, C) :-
    call_sharing(Free, Goal, [A, B, C]).

%! /(+Free, :Goal, ?A, ?B, ?C, ?D) is meta(?, 4, ?, ?, ?, ?)
% Calls Free/Goal with four more arguments.
/(Free, Goal, A, B, C, D) :-
    call_sharing(Free, Goal, [A, B, C, D]).

%! /(+Free, :Goal, ?A, ?B, ?C, ?D, ?E) is meta(?, 5, ?, ?, ?, ?, ?)
% Calls Free/Goal with five more arguments.
/(Free, Goal, A, B, C, D, E) :-
    call_sharing(Free, Goal, [A, B, C, D, E]).

%! /(+Free, :Goal, ?A, ?B, ?C, ?D, ?E, ?F) is meta(?, 6, ?, ?, ?, ?, ?, ?)
% Calls Free/Goal with six more arguments.
/(Free, Goal, A, B, C, D, E, F) :-
    call_sharing(Free, Goal, [A, B, C, D, E, F]).

%! /(+Free, :Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is meta(?, 7, ?, ?, ?, ?, ?, ?, ?)
% Calls Free/Goal with seven more arguments.
/(Free, Goal, A, B, C, D, E, F, G) :-
    call_sharing(Free, Goal, [A, B, C, D, E, F, G]).

call_sharing(Free, Goal, Arguments) :-
    (   ( Free == {} ; subsumes_term({_}, Free) )
    ->  call_lambda(Free/[], Goal, Arguments)
    ;   wrong_type(lambda_free, Free)
    ).

%! is_lambda(@Term)
% Term is a lambda expression.
is_lambda(Term) :-
    nonvar(Term),
    Term = (Parameters >> Goal),
    ( var(Goal) -> true ; callable(Goal) ),
    nonvar(Parameters),
    ( Parameters = _/List -> is_list(List) ; is_list(Parameters) ).

%! lambda_calls(+Call, -Goal)
% Like lambda_calls/3, for a Call that is a lambda expression with its arguments added.
lambda_calls(Call, Goal) :-
    require(compound, Call),
    Call =.. [>>, Parameters, Body|Arguments],
    lambda_calls(Parameters >> Body, Arguments, Goal).

%! lambda_calls(+Lambda, +Arguments, -Goal)
% Goal is what the lambda expression would call with Arguments: a list, or how many there are.
lambda_calls(Parameters >> Body, Arguments, Goal) :-
    ( integer(Arguments) -> length(List, Arguments) ; List = Arguments ),
    ( Parameters = _/Own -> true ; Own = Parameters ),
    bind_parameters(Own, List, Extra),
    extend_goal(Body, Extra, Goal).

%! apply(:Goal, +Arguments) is meta(:, ?)
% Calls Goal with Arguments added to its own.
apply(Goal, Arguments) :-
    Call =.. [call, Goal|Arguments],
    call(Call).
