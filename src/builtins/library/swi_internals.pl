% SWI-Prolog's private builtins, as far as the files of its own library call them.

%! '$seek_list'(+Index, @List, -Left, -Tail)
% Tail is what follows as many as Index elements of List, and Left is how many were lacking.
'$seek_list'(Index, List, Left, Tail) :-
    (   Index > 0, nonvar(List), List = [_|Rest]
    ->  Fewer is Index - 1,
        '$seek_list'(Fewer, Rest, Left, Tail)
    ;   Index >= 0,
        Left = Index,
        Tail = List
    ).

%! '$is_char'(@Term)
% Term is a character.
'$is_char'(Term) :-
    is_of_type(char, Term).

%! '$is_char_code'(@Term)
% Term is the code of a character.
'$is_char_code'(Term) :-
    is_of_type(code, Term).

%! '$is_char_list'(@Term, -Length)
% Term is a list of Length characters.
'$is_char_list'(Term, Length) :-
    is_of_type(chars, Term),
    length(Term, Length).

%! '$is_code_list'(@Term, -Length)
% Term is a list of Length codes.
'$is_code_list'(Term, Length) :-
    is_of_type(codes, Term),
    length(Term, Length).

%! '$pi_head'(?Indicator, ?Head)
% The same as pi_head/2.
'$pi_head'(Indicator, Head) :-
    pi_head(Indicator, Head).

%! '$head_name_arity'(?Head, ?Name, ?Arity)
% The same as head_name_arity/3.
'$head_name_arity'(Head, Name, Arity) :-
    head_name_arity(Head, Name, Arity).

%! '$notrace'(:Goal)
% The same as once/1.
'$notrace'(Goal) :-
    once(Goal).

%! '$skip_list'(-Length, @List, -Tail)
% Tail is what follows the Length elements at the start of List.
'$skip_list'(Length, List, Tail) :-
    skip_list(List, Count, End),
    ( End == fail -> list_after(Count, List, Rest) ; Rest = End ),
    Length = Count,
    Tail = Rest.

list_after(Count, List, Rest) :-
    (   Count =:= 0
    ->  Rest = List
    ;   List = [_|Tail],
        Fewer is Count - 1,
        list_after(Fewer, Tail, Rest)
    ).

%! '$filled_array'(-Array, +Name, +Arity, @Value)
% Array is a term Name/Arity, each argument of which is a copy of Value.
'$filled_array'(Array, Name, Arity, Value) :-
    findall(Value, between(1, Arity, _), Values),
    compound_name_arguments(Array, Name, Values).
