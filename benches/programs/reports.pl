% Grouping and ranking a table with bagof/3, setof/3 and the list library.

:- dynamic(mark/3).

result(Best-Count-Middle) :-
    fill,
    findall(Total-Student,
            ( bagof(Mark, Course^mark(Student, Course, Mark), Marks), sum_list(Marks, Total) ),
            Totals),
    keysort(Totals, Ranked),
    last(Ranked, Best),
    setof(Course-Students, setof(Student, distinction(Student, Course), Students), Lists),
    length(Lists, Count),
    maplist(key, Ranked, Keys),
    nth1(200, Keys, Middle).

fill :- mark(_, _, _), !.
fill :-
    forall(( between(1, 400, Number), between(1, 12, Course) ),
           ( number_codes(Number, Digits),
             atom_codes(Student, [0's|Digits]),
             Mark is (Number * 37 + Course * Course * 11 + Number * Course) mod 101,
             assertz(mark(Student, Course, Mark)) )).

distinction(Student, Course) :- mark(Student, Course, Mark), Mark >= 70.

key(Key-_, Key).
