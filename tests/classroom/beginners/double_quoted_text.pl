%? letters("tea", N)
letters(Word, N) :-
    atom_length(Word, N).       %! type_error: single quotes
