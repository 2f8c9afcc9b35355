?- X is msb(1 << 8388607).
% expect: X = 8388607
?- _ is 1 << 8388608.
% expect error: resource_error(memory)
?- _ is (1 << 8388607) * 2.
% expect error: resource_error(memory)
?- _ is (1 << 8388607) + (1 << 8388607).
% expect error: resource_error(memory)
?- _ is 7 ^ (10 ^ 12).
% expect error: resource_error(memory)
?- _ is 3 ^ (2 ^ 80).
% expect error: resource_error(memory)
?- A is 1 ^ (10 ^ 30), B is (-1) ^ (10 ^ 30 + 1), C is 0 ^ (10 ^ 30), D is 5 >> (10 ^ 13).
% expect: A = 1, B = -1, C = 0, D = 0
?- X is gcd(1 << 8000000, 12).
% expect: X = 4
?- _ is gcd(1 << 1572864, 1 << 1572865).
% expect error: resource_error(memory)
?- format(atom(_Text), '0x1~`0t~2097155|', []), atom_length(_Text, Length),
   catch(term_to_atom(_, _Text), error(syntax_error(_), _), Read = refused).
% expect: Length = 2097155, Read = refused
