%? learn(tea)
likes(coffee).

learn(Drink) :-
    assertz(likes(Drink)).      %~ static_predicate: `likes/1` | :- dynamic(likes/1)
                                %! permission_error: `likes/1` | :- dynamic(likes/1)
