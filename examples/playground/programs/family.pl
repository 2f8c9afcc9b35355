% A family tree. Facts say what is so, and rules say what follows.
%
% ?- grandparent(Who, dora).
% ?- sibling(ben, Sibling).
% ?- why(ancestor(ada, finn)).

parent(ada, ben).
parent(ada, cleo).
parent(alan, ben).
parent(ben, dora).
parent(ben, eli).
parent(dora, finn).

grandparent(Elder, Child) :-
    parent(Elder, Parent),
    parent(Parent, Child).

sibling(One, Other) :-
    parent(Parent, One),
    parent(Parent, Other),
    One \== Other.

% An ancestor is a parent, or the parent of an ancestor.
ancestor(Elder, Person) :-
    parent(Elder, Person).
ancestor(Elder, Person) :-
    parent(Elder, Child),
    ancestor(Child, Person).
