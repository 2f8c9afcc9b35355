% The comparisons and connectives of both dialects. The compiler expands the six plain comparisons in
% place, so that on integers they are as fast as arithmetic.

%! #=(?Left, ?Right)
% The values of two integer expressions are equal.
#=(Left, Right) :- fd_post(#=(Left, Right)).

%! #\=(?Left, ?Right)
% The values of two integer expressions differ.
#\=(Left, Right) :- fd_post(#\=(Left, Right)).

%! #<(?Left, ?Right)
% The values of two integer expressions are in increasing order.
#<(Left, Right) :- fd_post(#<(Left, Right)).

%! #=<(?Left, ?Right)
% The values of two integer expressions are equal or in increasing order.
#=<(Left, Right) :- fd_post(#=<(Left, Right)).

%! #>(?Left, ?Right)
% The values of two integer expressions are in decreasing order.
#>(Left, Right) :- fd_post(#>(Left, Right)).

%! #>=(?Left, ?Right)
% The values of two integer expressions are equal or in decreasing order.
#>=(Left, Right) :- fd_post(#>=(Left, Right)).

%! #=#(?Left, ?Right)
% Like #=/2, and between two variables it also carries holes across.
#=#(Left, Right) :- fd_post(#=#(Left, Right)).

%! #\=#(?Left, ?Right)
% Like #\=/2.
#\=#(Left, Right) :- fd_post(#\=#(Left, Right)).

%! #<#(?Left, ?Right)
% Like #</2.
#<#(Left, Right) :- fd_post(#<#(Left, Right)).

%! #=<#(?Left, ?Right)
% Like #=</2.
#=<#(Left, Right) :- fd_post(#=<#(Left, Right)).

%! #>#(?Left, ?Right)
% Like #>/2.
#>#(Left, Right) :- fd_post(#>#(Left, Right)).

%! #>=#(?Left, ?Right)
% Like #>=/2.
#>=#(Left, Right) :- fd_post(#>=#(Left, Right)).

%! #\(?Formula)
% The formula is false.
#\(Formula) :- fd_post(#\(Formula)).

%! #/\(?Left, ?Right)
% Both formulas are true.
#/\(Left, Right) :- fd_post(#/\(Left, Right)).

%! #\/\(?Left, ?Right)
% At least one formula is false.
#\/\(Left, Right) :- fd_post(#\/\(Left, Right)).

%! #\/(?Left, ?Right)
% At least one formula is true.
#\/(Left, Right) :- fd_post(#\/(Left, Right)).

%! #\\/(?Left, ?Right)
% Both formulas are false.
#\\/(Left, Right) :- fd_post(#\\/(Left, Right)).

%! ##(?Left, ?Right)
% Exactly one formula is true.
##(Left, Right) :- fd_post(##(Left, Right)).

%! #<=>(?Left, ?Right)
% Both formulas are true, or both are false.
#<=>(Left, Right) :- fd_post(#<=>(Left, Right)).

%! #\<=>(?Left, ?Right)
% Exactly one formula is true.
#\<=>(Left, Right) :- fd_post(#\<=>(Left, Right)).

%! #==>(?Left, ?Right)
% If Left is true, then so is Right.
#==>(Left, Right) :- fd_post(#==>(Left, Right)).

%! #\==>(?Left, ?Right)
% Left is true and Right is false.
#\==>(Left, Right) :- fd_post(#\==>(Left, Right)).
