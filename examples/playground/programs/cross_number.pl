% Fill the grid so that every run of three cells is a different square.
% The playground draws a variable called Grid, with # as a black cell.
%
% ?- hess(Grid).
% ?- crossnum_puzzle(10, [[A,A,B,B]]).

hess([[A,#,B,C,D,#,E,F,G,#,H],
      [I,J,K,#,L,M,N,#,O,P,Q],
      [R,#,S,T,U,#,V,W,X,#,Y]]) :-
    crossnum_puzzle(10, [[B,C,D], [E,F,G], [I,J,K], [L,M,N], [O,P,Q],
                         [S,T,U], [V,W,X], [A,I,R], [B,K,S], [D,L,U],
                         [E,N,V], [G,O,X], [H,Q,Y]]).
