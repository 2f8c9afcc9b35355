% Squares and remainders over wide domains: the right triangles with sides up to 900
% whose perimeter is one more than a multiple of seven.
result(Count) :-
    within([A, B, C], 1, 900), A #< B, A * A + B * B #= C * C,
    Perimeter #= A + B + C, Perimeter rem 7 #= 1,
    count_solutions(search([A, B, C]), Count).
