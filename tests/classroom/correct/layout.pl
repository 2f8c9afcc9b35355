% Helpers that are indented under the rule that uses them.
weekend(Day) :-
    day(Day, Number),
    Number > 5.
    day(saturday, 6).
    day(sunday, 7).

first([First|_Rest], First).
small(1). small(2).

path(X, Y) :- edge(X, Y).
paths(X, Ys) :- findall(Y, path(X, Y), Ys).
edge(a, b).

% A rule about one individual, which happens not to hold.
rich(ann).
person(bob).
happy(bob) :- rich(bob).
