total(Numbers, Total) :- sum_list(Numbers, Total).
largest(Numbers, largest(Max)) :- max_list(Numbers, Max), number(Max).
context(Goal, Context) :- catch(Goal, error(_, Context), true).

?- context(total([1, two], _), Context).
% expect: Context = sum_list/2
?- context(largest([1, two], _), Context).
% expect: Context = max_list/2
?- context(_ is 1 + two, Context).
% expect: Context = (is)/2
