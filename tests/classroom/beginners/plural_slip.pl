evens(Numbers, Results) :-
    findall(N, ( member(N, Numbers), N mod 2 =:= 0 ),
            Result).            %~ singleton_variable: did you mean `Results`
