road(a, b).
road(b, a).

reaches(From, To) :- road(From, To).
reaches(From, To) :- road(From, Via), reaches(Via, To).    %! resource_error: `reaches/2` | :- table reaches/2.

%? length(Row, 500), findall(Row, reaches(a, _), _)
