?- _ is 1.0e308 * 10.
% expect error: evaluation_error(float_overflow)
?- _ is float(10 ^ 309).
% expect error: evaluation_error(float_overflow)
?- X is 1.0e-320 / 1.0e10.
% expect: X = 0.0
?- char_code(_Last, 0x10FFFF), atom_length(_Last, N).
% expect: N = 1
?- char_code(_, 0x110000).
% expect error: representation_error(character_code)
?- char_code(_, 0xD800).
% expect error: representation_error(character_code)
?- op(1201, xfx, high).
% expect error: domain_error(operator_priority,1201)
