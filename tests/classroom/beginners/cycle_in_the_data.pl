road(a, b).
road(b, a).

reaches(From, To) :- road(From, To).
reaches(From, To) :- road(From, Via), reaches(Via, To).    %! inference_limit: `reaches/2` | :- table reaches/2.

%? reaches(a, c)
