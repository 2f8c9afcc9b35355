% Tests of hess.pl:  hornlet test prolog/hess.pl prolog/hess.plt

hess([A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P,Q,R,S,T,U,V,W,X,Y],
     [[L,M,N], [D,L,U], [B,C,D], [S,T,U], [B,K,S], [I,J,K], [A,I,R],
      [E,N,V], [E,F,G], [V,W,X], [G,O,X], [O,P,Q], [H,Q,Y]]).

% Solutions are sorted, because their order is not promised. Repeats are kept.
solutions(Template, Base, Puzzle, Sorted) :-
    findall(Template, crossnum_puzzle(Base, Puzzle), Solutions),
    msort(Solutions, Sorted).

:- begin_tests(hess).

test(base_10_has_one_solution,
     Found == [[8,1,6,9,2,2,5,1,4,8,4,6,2,5,7,2,9,1,4,4,1,6,7,6,6]]) :-
    hess(Digits, Puzzle),
    solutions(Digits, 10, Puzzle, Found).

test(base_9_has_none, fail) :-
    hess(_, Puzzle),
    crossnum_puzzle(9, Puzzle).

test(base_11_has_55_in_either_order, Count == 55) :-
    hess(Digits, Puzzle),
    reverse(Puzzle, Backwards),
    solutions(Digits, 11, Puzzle, Found),
    solutions(Digits, 11, Backwards, Found),
    sort(Found, Different),
    length(Found, Count),
    length(Different, Count).

test(two_rows_in_base_16, Found == [[3,2,12,4,1,4,4,0], [14,12,6,4,1,4,4,0]]) :-
    solutions([A,B,C,D,E,F,G,H], 16,
              [[A,B,C,D], [E,F,G,H], [A,E], [B,F], [C,G], [D,H]], Found).

test(a_digit_may_repeat_in_an_entry, Found == [7-4]) :-
    solutions(A-B, 10, [[A,A,B,B]], Found).

test(entries_differ, Found == [4-4, 6-9, 9-6]) :-
    solutions(A-B, 10, [[1,2,1], [1,A,B], [1,0,0]], Found).

test(no_entries_is_solved) :-
    crossnum_puzzle(10, []).

test(a_leading_zero_is_refused, fail) :-
    crossnum_puzzle(10, [[0,6,4]]).

test(a_digit_outside_the_base_is_refused, fail) :-
    member(Entry, [[1,15], [2,-4], [1,0,0,0,0,0,0,0,0,0,0,0,0,20,0,0,-1]]),
    crossnum_puzzle(10, [Entry]).

test(a_base_below_2_is_refused, fail) :-
    member(Base, [1, 0, -10]),
    crossnum_puzzle(Base, [[_]]).

test(more_entries_than_squares_are_refused, fail) :-
    findall([_,_,_], between(1, 23, _), Puzzle),
    crossnum_puzzle(10, Puzzle).

test(a_long_entry_is_found_from_its_start, Found == [[8,7,6,5,4,3,2,1]]) :-
    solutions([A,B,C,D,E,F,G,H], 10, [[1,2,3,4,5,6,7,8,9,A,B,C,D,E,F,G,H]], Found).

test(a_long_entry_is_found_from_its_end, Found == [[1,2,3,4,5,6,7]]) :-
    solutions([A,B,C,D,E,F,G], 10, [[A,B,C,D,E,F,G,8,9,8,7,6,5,4,3,2,1]], Found).

test(a_long_palindrome_is_found_from_both_ends, Found == [[6,3,7,8,3,2]]) :-
    solutions([A,B,C,D,E,F], 10, [[A,B,C,D,E,F,F,E,D,C,B,A]], Found).

test(a_square_may_exceed_64_bits, Found == [9-4-9, 9-6-4, 9-8-1]) :-
    solutions(A-B-C, 10,
              [[A,9,9,9,9,9,9,9,9,9,9,9,9,9,B,0,0,0,0,0,0,0,0,0,0,0,0,0,0,C]], Found).

:- end_tests(hess).
