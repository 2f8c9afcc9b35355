% Arguments that a predicate may not expect.

% awkward(?Name, +Size, -Term)
awkward(variable, _, _).
awkward(atom, _, 'é\0\').
awkward(empty_atom, _, '').
awkward(negative, _, -1).
awkward(float, _, 1.0e308).
awkward(surrogate, _, 0xD800).
awkward(billions, _, 4000000000).
awkward(largest, _, 9223372036854775807).
awkward(smallest, _, -9223372036854775808).
awkward(partial_list, _, [a, _|_]).
awkward(improper_list, _, [1|a]).
awkward(bad_codes, _, [-1, 0x110000]).
awkward(bad_indicator, _, a/4000000000).
awkward(bad_stream, _, '$stream'(77)).
awkward(bad_name, _, '$VAR'(9223372036854775807)).
awkward(wide_format, _, '~4000000000|~*c~4000000000e').
awkward(big_integer, Size, Term) :- Term is -(7 ^ Size).
awkward(long_atom, Size, Term) :- format(atom(Term), '~*c', [Size, 0'(]).
awkward(long_list, Size, Term) :- format(codes(Term), '~*c', [Size, 0'1]).
awkward(variables, Size, Term) :- length(Term, Size).
awkward(wide, Size, Term) :- functor(Term, f, Size).
awkward(deep(Name), Size, Term) :- joint(Name), nested(Size, Name, Term).
awkward(shared(Name), _, Term) :- joint(Name), doubled(60, Name, Term).
awkward(less_shared(Name), _, Term) :- joint(Name), doubled(18, Name, Term).
awkward(cyclic(Name), _, Term) :- joint(Name), Term =.. [Name, Term, Term].
awkward(cyclic_list, _, Term) :- Term = [97|Term].
awkward(cyclic_pairs, _, Term) :- Term = [a-_|Term].
awkward(cyclic_negation, _, Term) :- Term = (\+ Term).
awkward(cyclic_module, _, Term) :- Term = m:Term.
awkward(cyclic_existential, _, Term) :- Term = _^Term.
awkward(in_list(Name), Size, [Term]) :- member(Name, [shared(+), cyclic(+)]), awkward(Name, Size, Term).
awkward(in_rule(Name), Size, (p :- Term)) :- member(Name, [deep(;), shared(','), less_shared(;), less_shared(+), cyclic(',')]), awkward(Name, Size, Term).
awkward(in_grammar(Name), Size, (p --> Term)) :- member(Name, [deep(','), shared(;), less_shared(','), cyclic(',')]), awkward(Name, Size, Term).

joint(Name) :- member(Name, ['.', ',', ;, +]).

nested(0, _, true) :- !.
nested(N, Name, Term) :- joined(Name, Inner, true, Term), M is N - 1, nested(M, Name, Inner).

doubled(0, Name, Leaf) :- !, ( Name == (+) -> Leaf = 1 ; Leaf = true ).
doubled(N, Name, Term) :- joined(Name, Half, Half, Term), M is N - 1, doubled(M, Name, Half).

joined('.', Left, Right, [Left|Right]).
joined(',', Left, Right, (Left, Right)).
joined(;, Left, Right, (Left ; Right)).
joined(+, Left, Right, Left + Right).

% plain(?Term): what the other arguments may be, to get a call past its first checks.
plain(_).
plain([]).
plain(1).
plain(a).
plain([1, 2]).
plain(user_output).
plain(f(_)).
plain('~w').
plain(=).
plain(atom(_)).
