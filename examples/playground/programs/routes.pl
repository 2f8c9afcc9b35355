% Roads that go round in circles. Plain Prolog would follow them for ever.
% A tabled predicate remembers its answers, so it always comes to an end.
%
% ?- reachable(harbour, Place).
% ?- distance(harbour, castle, Miles).

road(harbour, market, 2).
road(market, mill, 4).
road(market, bridge, 1).
road(bridge, mill, 2).
road(mill, castle, 5).
road(castle, harbour, 9).
road(island, lighthouse, 1).

:- table reachable/2.

reachable(From, To) :-
    reachable(From, Via),
    road(Via, To, _).
reachable(From, To) :-
    road(From, To, _).

% With min, the table keeps only the shortest distance between two places.
:- table distance(_, _, min).

distance(From, To, Miles) :-
    road(From, To, Miles).
distance(From, To, Miles) :-
    distance(From, Via, First),
    road(Via, To, Last),
    Miles is First + Last.
