:- expects_dialect(swi).
:- module(greeting, [greeting//1, started/1, sign/2, run/1]).
:- use_module(library(lists), [last/2, op(_, _, _)]).
:- assertz(started(now)).

greeting(Name) --> [hello], "!", [Name].

sign(N, Sign), N < 0 => Sign = minus.
sign(_, Sign) => Sign = plus.

run(Module) :- user:set_up("all"), Module:start.
