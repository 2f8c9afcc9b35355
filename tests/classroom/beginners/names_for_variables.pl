father(tom, ann).

parent(x, y) :- father(x, y).   %~ lower_case_variable: `x` | always fails | write `X`
