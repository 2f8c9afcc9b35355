% Collecting a goal's solutions, and choosing among them.

%! bagof(?Template, :Goal, -Bag)
% Bag lists Template for each solution of Goal: once for each binding of Goal's other variables.
bagof(Template, Quantified, Bag) :-
    split_quantified(Template, Quantified, Witness, Goal),
    require(list_or_partial_list, Bag),
    bag_for(Witness, Template, Goal, Bag).

%! setof(?Template, :Goal, -Set)
% Like bagof/3, but Set is sorted and has no duplicates.
setof(Template, Quantified, Set) :-
    split_quantified(Template, Quantified, Witness, Goal),
    require(list_or_partial_list, Set),
    bag_for(Witness, Template, Goal, Bag),
    sort(Bag, Set).

% The witness is the list of the goal's free variables.
bag_for([], Template, Goal, Bag) :-
    findall(Template, Goal, Bag),
    Bag \== [].
bag_for([Variable|Variables], Template, Goal, Bag) :-
    Witness = [Variable|Variables],
    findall(Witness-Template, Goal, Pairs),
    group_by_witness(Pairs, Groups),
    member(Witness-Bag, Groups).

%! ^(?Variables, :Goal)
% Calls Goal; in bagof/3 and setof/3, it also keeps Variables from splitting the solutions.
_ ^ Goal :-
    call(Goal).

%! limit(+Count, :Goal)
% The first Count solutions of Goal.
limit(Count, Goal) :-
    require(integer, Count),
    Count > 0,
    call_nth(Goal, Nth),
    (   Nth =:= Count
    ->  !
    ;   true
    ).

%! offset(+Count, :Goal)
% The solutions of Goal after the first Count.
offset(Count, Goal) :-
    require(not_less_than_zero, Count),
    call_nth(Goal, Nth),
    Nth > Count.

%! call_nth(:Goal, ?Nth)
% Goal succeeds for the Nth time.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  count_solutions(Goal, Count),
        Nth = Count
    ;   require(not_less_than_zero, Nth),
        Nth > 0,
        count_solutions(Goal, Count),
        Count =:= Nth
    ->  true
    ).

count_solutions(Goal, Count) :-
    functor(Counter, count, 1),
    nb_setarg(1, Counter, 0),
    call(Goal),
    arg(1, Counter, Previous),
    Count is Previous + 1,
    nb_setarg(1, Counter, Count).
