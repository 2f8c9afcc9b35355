kind(a, atom).
kind([], empty).
kind([_|_], list).
kind(f(_), one).
kind(f(_, _), two).
kind(1, integer).
kind(1.0, float).
kind(100000000000000000000, big).
kind(z, last).

?- kind(a, Kind).
% expect: Kind = atom
?- kind([x], Kind).
% expect: Kind = list
?- kind(f(x), Kind).
% expect: Kind = one
?- kind(1, Kind).
% expect: Kind = integer
?- kind(1.0, Kind).
% expect: Kind = float
?- _Big is 10 ^ 20, kind(_Big, Kind).
% expect: Kind = big
?- kind(Key, empty).
% expect: Key = []
?- kind(2, _).
% expect: false
