% Each level holds a result of 1 MiB while the next is evaluated.
pending(0, 0) :- !.
pending(N, (1 << 8388600) /\ Inner) :- M is N - 1, pending(M, Inner).

?- pending(10, _Expression), X is _Expression.
% expect: X = 0
?- pending(100, _Expression), _ is _Expression.
% expect error: resource_error(memory)
