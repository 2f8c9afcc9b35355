% What the models call in either dialect.
total([Term|Terms], Sum) :- total(Terms, Term, Sum).

total([], Sum, Sum).
total([Term|Terms], SoFar, Sum) :- total(Terms, SoFar + Term, Sum).

count_solutions(Goal, Count) :- findall(x, Goal, Found), length(Found, Count).
