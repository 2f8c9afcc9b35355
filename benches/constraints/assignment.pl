% Elements and branch and bound: the cheapest way to give 10 workers a job each.
result(Cost) :-
    largest_value(511),
    length(Jobs, 10), within(Jobs, 1, 10), different(Jobs),
    prices(Jobs, 1, Prices), total(Prices, Sum), Cost #= Sum,
    search_least(Cost, Jobs).

prices([], _, []).
prices([Job|Jobs], Worker, [Price|Prices]) :-
    findall(Each, ( between(1, 10, Number), price(Worker, Number, Each) ), Row),
    entry(Job, Row, Price),
    Next is Worker + 1, prices(Jobs, Next, Prices).

price(Worker, Job, Price) :- Price is Worker * Job // 2 + (Worker * 31 + Job) * 7919 mod 32749 mod 30.
