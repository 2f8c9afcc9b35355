%? show_double(2)
show_double(X) :-
    X * 2 is Double,            %~ unbound_arithmetic: `Double` is still unbound | `Double is X*2`
                                %! instantiation_error: `Double` is still unbound | `Double is X*2`
    write(Double), nl.
