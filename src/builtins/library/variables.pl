% The variables of a term: finding them, and giving them names.

%! nonground(@Term, -Variable)
% Variable is the first variable of Term.
nonground(Term, Variable) :-
    term_variables(Term, [Variable|_]).

%! term_singletons(@Term, -Variables)
% Variables are those that occur just once in Term.
term_singletons(Term, Variables) :-
    require(acyclic, Term),
    variable_occurrences([Term], Occurrences, []),
    with_positions(Occurrences, 1, Numbered),
    keysort(Numbered, Sorted),
    group_pairs_by_key(Sorted, Groups),
    single_occurrences(Groups, Singles),
    keysort(Singles, InOrder),
    pairs_values(InOrder, Variables).

variable_occurrences([]) --> [].
variable_occurrences([Term|Terms]) -->
    (   { var(Term) }
    ->  [Term]
    ;   { Term =.. [_|Arguments] },
        variable_occurrences(Arguments)
    ),
    variable_occurrences(Terms).

single_occurrences([], []).
single_occurrences([Variable-Positions|Groups], Singles) :-
    ( Positions = [Only] -> Singles = [Only-Variable|Rest] ; Singles = Rest ),
    single_occurrences(Groups, Rest).

%! is_most_general_term(@Term)
% Term is an atom, or a compound term or list whose arguments or elements are different variables.
is_most_general_term(Term) :-
    callable(Term),
    ( is_list(Term) -> Parts = Term ; Term =.. [_|Parts] ),
    term_variables(Parts, Variables),
    Variables == Parts.

%! numbervars(?Term, +Start, -End, +Options)
% As numbervars/3; with singletons(true) a singleton becomes '$VAR'('_'), and functor_name(Name)
% replaces '$VAR'.
numbervars(Term, Start, End, Options) :-
    require(integer, Start),
    require_options(Options, [singletons(boolean), functor_name(atom)], numbervar_option),
    option(functor_name(Name), Options, '$VAR'),
    (   option(singletons(true), Options)
    ->  term_singletons(Term, Singletons),
        Anonymous =.. [Name, '_'],
        bind_all(Singletons, Anonymous)
    ;   true
    ),
    term_variables(Term, Variables),
    label_variables(Variables, numbered(Name), [], Start, End).

bind_all([], _).
bind_all([Value|Variables], Value) :-
    bind_all(Variables, Value).

label_variables([], _, _, Next, Next).
label_variables([Variable|Variables], Style, Taken, Number, Next) :-
    Following is Number + 1,
    (   Taken \== [], numbered_name(Number, Name), memberchk(Name, Taken)
    ->  label_variables([Variable|Variables], Style, Taken, Following, Next)
    ;   variable_label(Style, Number, Variable),
        label_variables(Variables, Style, Taken, Following, Next)
    ).

variable_label(numbered(Name), Number, Label) :-
    Label =.. [Name, Number].
variable_label(named, Number, '$VARNAME'(Name)) :-
    numbered_name(Number, Name).

numbered_name(Number, Name) :-
    format(atom(Name), '~w', ['$VAR'(Number)]).

%! bind_variables(?Term, +Options)
% GNU Prolog's numbervars/3, with the options numbervars, namevars, from(Start), next(End) and
% exclude(Terms).
bind_variables(Term, Options) :-
    require_options(Options, [numbervars, namevars, from(integer), next(any), exclude(list)],
                    var_binding_option),
    reverse(Options, LastFirst),
    (   member(Flag, LastFirst), atom(Flag)
    ->  true
    ;   Flag = numbervars
    ),
    ( Flag == namevars -> Style = named ; Style = numbered('$VAR') ),
    option(from(Start), LastFirst, 0),
    option(exclude(Excluded), LastFirst, []),
    findall(Name, excluded_name(Excluded, Name), Taken),
    term_variables(Term, Variables),
    label_variables(Variables, Style, Taken, Start, End),
    option(next(End), LastFirst, _).

excluded_name(Excluded, Name) :-
    (   member(Name = _, Excluded)
    ;   sub_term(Part, Excluded),
        nonvar(Part),
        (   Part = '$VARNAME'(Name)
        ;   Part = '$VAR'(Number), integer(Number), numbered_name(Number, Name)
        )
    ),
    atom(Name).

%! name_singleton_vars(?Term)
% Binds each singleton of Term to '$VARNAME'('_'), which write_term/2 shows as a name with
% namevars(true).
name_singleton_vars(Term) :-
    term_singletons(Term, Singletons),
    bind_all(Singletons, '$VARNAME'('_')).

%! name_query_vars(+Bindings, -Rest)
% Binds the variable of each Name = Variable to '$VARNAME'(Name); Rest has the other elements.
name_query_vars(Bindings, Rest) :-
    require(list, Bindings),
    name_each_variable(Bindings, Rest).

name_each_variable([], []).
name_each_variable([Binding|Bindings], Rest) :-
    (   Binding = (Name = Variable), atom(Name), var(Variable)
    ->  Variable = '$VARNAME'(Name),
        Rest = Others
    ;   Rest = [Binding|Others]
    ),
    name_each_variable(Bindings, Others).

%! free_variables(@Term, -Variables)
% An older name for term_variables/2.
free_variables(Term, Variables) :-
    term_variables(Term, Variables).

%! free_variables(@Goal, @Template, +Known, -Variables)
% Variables are Known, and then those of Goal that are not in Template, quantified or under a negation.
free_variables(Goal, Template, Known, Variables) :-
    require(acyclic, Goal),
    reverse(Known, Latest),
    free_in([Goal], Template, Latest, Found),
    reverse(Found, Variables).

free_in([], _, Found, Found).
free_in([Term|Terms], Bound, Found0, Found) :-
    (   var(Term)
    ->  ( contains_var(Term, Bound-Found0) -> Found1 = Found0 ; Found1 = [Term|Found0] )
    ;   quantifier(Term, Quantified, Inside)
    ->  free_in(Inside, Quantified-Bound, Found0, Found1)
    ;   Term =.. [_|Arguments],
        free_in(Arguments, Bound, Found0, Found1)
    ),
    free_in(Terms, Bound, Found1, Found).

quantifier(\+ _, [], []).
quantifier(not(_), [], []).
quantifier(Variables^Goal, Variables, [Goal]).
quantifier(setof(Template, Goal, Set), Template, [Goal, Set]).
quantifier(bagof(Template, Goal, Bag), Template, [Goal, Bag]).
