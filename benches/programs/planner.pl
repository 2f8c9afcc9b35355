% A breadth-first planner for the blocks world. A state is a sorted list of facts.

result(Steps) :-
    sort([on(a, b), on(b, c), on(c, floor), on(d, e), on(e, floor), clear(a), clear(d)], Start),
    search([Start-[]], [], seen(Start, none, none),
           [on(c, a), on(a, e), on(e, b), on(b, d)], Plan),
    length(Plan, Steps).

search([], [Next|Later], Seen, Goals, Plan) :-
    reverse([Next|Later], Queue),
    search(Queue, [], Seen, Goals, Plan).
search([State-Done|Queue], Later0, Seen0, Goals, Plan) :-
    (   \+ ( member(Goal, Goals), \+ memberchk(Goal, State) )
    ->  reverse(Done, Plan)
    ;   findall(Next-[Action|Done], successor(State, Action, Next), Successors),
        enqueue(Successors, Later0, Later, Seen0, Seen),
        search(Queue, Later, Seen, Goals, Plan)
    ).

successor(State, Action, Next) :-
    action(Action, Needs, Test, Removes, Adds),
    all_hold(Needs, State),
    call(Test),
    subtract(State, Removes, Kept),
    append(Adds, Kept, Unsorted),
    sort(Unsorted, Next).

action(unstack(X, From), [clear(X), on(X, From)], From \== floor,
       [on(X, From)], [on(X, floor), clear(From)]).
action(stack(X, To), [clear(X), on(X, floor), clear(To)], X \== To,
       [on(X, floor), clear(To)], [on(X, To)]).
action(move(X, From, To), [clear(X), on(X, From), clear(To)], ( X \== To, From \== floor ),
       [on(X, From), clear(To)], [on(X, To), clear(From)]).

all_hold([], _).
all_hold([Fact|Facts], State) :- member(Fact, State), all_hold(Facts, State).

enqueue([], Later, Later, Seen, Seen).
enqueue([State-Done|Rest], Later0, Later, Seen0, Seen) :-
    (   add_new(Seen0, State, Seen1)
    ->  enqueue(Rest, [State-Done|Later0], Later, Seen1, Seen)
    ;   enqueue(Rest, Later0, Later, Seen0, Seen)
    ).

add_new(none, State, seen(State, none, none)).
add_new(seen(Here, Left0, Right0), State, seen(Here, Left, Right)) :-
    compare(Order, State, Here),
    (   Order = (<) -> add_new(Left0, State, Left), Right = Right0
    ;   Order = (>) -> add_new(Right0, State, Right), Left = Left0
    ).
