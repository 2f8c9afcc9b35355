?- call_cleanup(true, fail).
% expect: true
?- call_cleanup(true, ( member(X, [1, 2]), writeln(X) )).
% expect output: 1
% expect: X = 1
?- call_cleanup(true, throw(from_cleanup)).
% expect exception: from_cleanup
?- call_cleanup(throw(from_goal), throw(from_cleanup)).
% expect exception: from_goal
?- setup_call_cleanup(fail, writeln(goal), writeln(cleanup)).
% expect: false
?- setup_call_cleanup(throw(from_setup), writeln(goal), writeln(cleanup)).
% expect exception: from_setup
?- setup_call_cleanup(true, writeln(goal), _).
% expect error: instantiation_error
