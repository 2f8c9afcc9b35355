% Recursion that is meant to go on for ever.
natural(0).
natural(N) :- natural(M), N is M + 1.

peano(zero).
peano(s(N)) :- peano(N).

bits([]).
bits(Bits) :- bits(Rest), member(Bit, [0, 1]), Bits = [Bit|Rest].

again.
again :- again.

from(N, N).
from(N, M) :- Next is N + 1, from(Next, M).

serve :- read(Request), answer(Request), serve.

answer(stop) :- halt.
answer(Request) :- print(Request), nl.

gcd(A, 0, A) :- !.
gcd(A, B, G) :- A >= B, !, C is A mod B, gcd(B, C, G).
gcd(A, B, G) :- gcd(B, A, G).

ordered(A, B, A-B) :- A @=< B, !.
ordered(A, B, Pair) :- ordered(B, A, Pair).

up_to_ten(10).
up_to_ten(N) :- N < 10, M is N + 1, up_to_ten(M).
