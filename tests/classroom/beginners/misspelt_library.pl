%? width([a], N)
width(Row, N) :- lenght(Row, N).    %~ undefined_predicate: did you mean `length/2`
                                    %! existence_error: `lenght/2` | did you mean `length/2`
