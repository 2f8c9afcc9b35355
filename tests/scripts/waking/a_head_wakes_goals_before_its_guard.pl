size(small, N) :- N < 10.
size(large, N) :- N >= 10.

note(Log, Item) :- arg(1, Log, Items), nb_setarg(1, Log, [Item|Items]).

?- forall(between(1, 5000, _N), size(_, _N)).
% expect: true
?- findall(_Seen, ( _Log = log([]), freeze(_Size, note(_Log, _Size)), size(_Size, 20), arg(1, _Log, _Seen) ), All).
% expect: All = [[large,small]]
