% Sets and maps that change in place: SWI-Prolog's library(nb_set) and library(hashtable).

%! empty_nb_set(?Set)
% Set is new and empty; backtracking does not undo what is added to it.
empty_nb_set(Set) :-
    (   var(Set)
    ->  functor(Tree, seen, 4),
        Set = nb_set(Tree, 0)
    ;   Set = nb_set(_, 0)
    ).

%! add_nb_set(@Key, +Set)
% Adds a copy of Key to Set, unless a variant of it is there.
add_nb_set(Key, Set) :-
    add_nb_set(Key, Set, _).

%! add_nb_set(@Key, +Set, ?New)
% As add_nb_set/2, and New is true if Key was added and false if it was there.
add_nb_set(Key, Set, New) :-
    nb_set_parts(Set, Tree, Size),
    variant_hash_code(Key, Hash),
    witness_place(Tree, Hash, Key, Node),
    (   arg(1, Node, Taken), nonvar(Taken)
    ->  New = false
    ;   New = true,
        fill_witness_place(Node, Hash, Key),
        Larger is Size + 1,
        nb_setarg(2, Set, Larger)
    ).

nb_set_parts(Set, Tree, Size) :-
    (   nonvar(Set), Set = nb_set(Tree, Size)
    ->  true
    ;   wrong_type(nb_set, Set)
    ).

%! size_nb_set(+Set, -Size)
% Set has Size keys.
size_nb_set(Set, Size) :-
    nb_set_parts(Set, _, Found),
    Size = Found.

%! nb_set_to_list(+Set, -Keys)
% Keys are those of Set, in order.
nb_set_to_list(Set, Keys) :-
    nb_set_parts(Set, Tree, _),
    nb_set_keys(Tree, Unsorted, []),
    sort(Unsorted, Keys).

nb_set_keys(seen(Hash, Key, Less, Greater)) -->
    (   { var(Hash) }
    ->  []
    ;   [Key], nb_set_keys(Less), nb_set_keys(Greater)
    ).

%! gen_nb_set(+Set, ?Key)
% Key is in Set; the keys come in order.
gen_nb_set(Set, Key) :-
    nb_set_to_list(Set, Keys),
    member(Key, Keys).

%! ht_new(-Table)
% Table is a new, empty map that changes in place; backtracking undoes the changes.
ht_new(Table) :-
    functor(Table, ht, 2),
    ht_store(Table, t, 0).

ht_store(Table, Assoc, Size) :-
    setarg(1, Table, Assoc),
    setarg(2, Table, Size).

ht_parts(Table, Assoc, Size) :-
    (   ht_is_hashtable(Table)
    ->  Table = ht(Assoc, Size)
    ;   wrong_type(hashtable, Table)
    ).

%! ht_is_hashtable(@Term)
% Term looks like such a table.
ht_is_hashtable(Term) :-
    nonvar(Term),
    Term = ht(Assoc, _),
    is_assoc(Assoc).

%! ht_size(+Table, -Size)
% Table has Size keys.
ht_size(Table, Size) :-
    ht_parts(Table, _, Size).

%! ht_get(+Table, +Key, -Value)
% Key has Value in Table.
ht_get(Table, Key, Value) :-
    require(nonvar, Key),
    ht_parts(Table, Assoc, _),
    look_up(Assoc, Key, Value).

%! ht_put(+Table, +Key, ?Value)
% Gives Key the Value.
ht_put(Table, Key, Value) :-
    ht_put(Table, Key, Value, _, _).

%! ht_put(+Table, +Key, ?Value, ?IfNew, ?Old)
% As ht_put/3, and Old is the value that Key had, or IfNew if it had none.
ht_put(Table, Key, Value, IfNew, Old) :-
    ht_parts(Table, Assoc, Size),
    (   ht_get(Table, Key, Found)
    ->  Old = Found,
        NewSize = Size
    ;   Old = IfNew,
        NewSize is Size + 1
    ),
    put_assoc(Key, Assoc, Value, Changed),
    ht_store(Table, Changed, NewSize).

%! ht_put_new(+Table, +Key, ?Value)
% Like ht_put/3, but fails if Key is in Table.
ht_put_new(Table, Key, Value) :-
    \+ ht_get(Table, Key, _),
    ht_put(Table, Key, Value).

%! ht_update(+Table, +Key, ?Old, ?New)
% Key has the value Old, which becomes New.
ht_update(Table, Key, Old, New) :-
    ht_get(Table, Key, Old),
    ht_put(Table, Key, New).

%! ht_del(+Table, +Key, ?Value)
% Key has Value in Table, and is removed.
ht_del(Table, Key, Value) :-
    require(nonvar, Key),
    ht_parts(Table, Assoc, Size),
    del_assoc(Key, Assoc, Value, Rest),
    Smaller is Size - 1,
    ht_store(Table, Rest, Smaller).

%! ht_gen(+Table, ?Key, ?Value)
% Like ht_get/3, but can give every key.
ht_gen(Table, Key, Value) :-
    ht_parts(Table, Assoc, _),
    gen_assoc(Key, Assoc, Value).

%! ht_keys(+Table, -Keys)
% Keys are the keys of Table, in order.
ht_keys(Table, Keys) :-
    ht_parts(Table, Assoc, _),
    assoc_to_keys(Assoc, Keys).

%! ht_pairs(?Table, ?Pairs)
% Pairs has each Key-Value of Table, in order; an unbound Table is made from Pairs.
ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  list_to_assoc(Pairs, Assoc),
        length(Pairs, Size),
        ht_new(Table),
        ht_store(Table, Assoc, Size)
    ;   ht_parts(Table, Assoc, _),
        assoc_to_list(Assoc, Pairs)
    ).
