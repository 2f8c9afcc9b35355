term_expansion(relation(Name), (:- op(700, xfx, Name))).
term_expansion(colour(Name), is_colour(Name)).
goal_expansion(twice(Goal), (Goal, Goal)).

relation(owns).
colour(red).
fact(ann owns cat).

main :- is_colour(Colour), twice(write(Colour)).
