named(Name, Goal) :- call_cleanup(Goal, writeln(Name)).
cut_all :- named(outer, named(inner, repeat)), named(last, repeat), !.

?- cut_all.
% expect output: last
% expect output: inner
% expect output: outer
% expect: true
?- named(outer, named(inner, throw(ball))).
% expect output: inner
% expect output: outer
% expect exception: ball
