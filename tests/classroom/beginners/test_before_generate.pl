%? adult(P)
age(ann, 34).
age(bob, 9).

adult(Person) :-
    Age >= 18,                  %~ unbound_arithmetic: `Age` is still unbound | after `age(Person, Age)`
                                %! instantiation_error: `Age` is still unbound | after `age(Person, Age)`
    age(Person, Age).
