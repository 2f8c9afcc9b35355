n(1).
n(2).

tidily(Goal) :- setup_call_cleanup(writeln(setup), Goal, writeln(cleanup)).
first(X) :- tidily(n(X)), !, writeln(after).

?- tidily(true), writeln(after).
% expect output: setup
% expect output: cleanup
% expect output: after
% expect: true
?- tidily(fail).
% expect output: setup
% expect output: cleanup
% expect: false
?- tidily(throw(ball)).
% expect output: setup
% expect output: cleanup
% expect exception: ball
?- tidily(n(X)), writeln(X).
% expect output: setup
% expect output: 1
% expect output: cleanup
% expect output: 2
% expect: X = 1
% expect: X = 2
?- first(X).
% expect output: setup
% expect output: cleanup
% expect output: after
% expect: X = 1
?- \+ tidily(n(_)) ; writeln(after).
% expect output: setup
% expect output: cleanup
% expect output: after
% expect: true
?- catch(( tidily(n(_)), throw(later) ), later, writeln(caught)).
% expect output: setup
% expect output: cleanup
% expect output: caught
% expect: true
