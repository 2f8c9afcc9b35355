% memory: 1 MiB

% Thirty levels of sharing stand for a billion leaves.
doubled(0, leaf) :- !.
doubled(N, Half + Half) :- M is N - 1, doubled(M, Half).

?- doubled(30, _Term), write(_Term).
% expect error: resource_error(memory)
?- doubled(30, _Term), write_term(_Term, [max_depth(2)]), nl.
% expect output: ... + ... +(... + ...)
% expect: true
?- format('~1000000000c', [0'a]).
% expect error: resource_error(memory)
?- format(atom(_Text), '~`at~30000|', []), term_to_atom(_Atom, _Text), atom_length(_Atom, Length).
% expect: Length = 30000
?- format(atom(_Text), '~`at~100000|', []), writeln(written), term_to_atom(_, _Text).
% expect output: written
% expect error: resource_error(memory)
?- _Start is 1 << 60, numbervars(_, _Start, _).
% expect error: representation_error(max_integer)
