%? hello
hello :- println(hello).        %~ undefined_predicate: `writeln/1`
                                %! existence_error: `writeln/1`
