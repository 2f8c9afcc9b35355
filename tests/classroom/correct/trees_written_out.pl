% Left recursion ends when the tree is given.
text(Tree, Codes) :- phrase(sum(Tree), Codes).

sum(Left + Right) --> sum(Left), "+", sum(Right).
sum(one) --> "1".
