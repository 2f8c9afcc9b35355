% SWI-Prolog's library(rbtrees).
%
% Its interface promises a balanced tree and not the colours, so a tree here is rb(Assoc), where
% Assoc is an AVL tree of assoc.pl.

%! rb_new(-Tree)
% Tree has no keys.
rb_new(rb(t)).

%! rb_empty(?Tree)
% Tree has no keys.
rb_empty(rb(t)).

%! is_rbtree(@Term)
% Term looks like such a tree.
is_rbtree(Term) :-
    nonvar(Term),
    Term = rb(Assoc),
    is_assoc(Assoc).

rb_assoc(Tree, Assoc) :-
    (   nonvar(Tree), Tree = rb(Inside)
    ->  Assoc = Inside
    ;   wrong_type(rbtree, Tree)
    ).

%! rb_lookup(+Key, -Value, +Tree)
% Key has Value in Tree.
rb_lookup(Key, Value, Tree) :-
    rb_assoc(Tree, Assoc),
    look_up(Assoc, Key, Value).

%! rb_in(?Key, ?Value, +Tree)
% Like rb_lookup/3, but can give every key, in order.
rb_in(Key, Value, Tree) :-
    rb_assoc(Tree, Assoc),
    gen_assoc(Key, Assoc, Value).

%! rb_min(+Tree, -Key, -Value)
% Key is the least key in Tree.
rb_min(Tree, Key, Value) :-
    rb_assoc(Tree, Assoc),
    min_assoc(Assoc, Key, Value).

%! rb_max(+Tree, -Key, -Value)
% Key is the greatest key in Tree.
rb_max(Tree, Key, Value) :-
    rb_assoc(Tree, Assoc),
    max_assoc(Assoc, Key, Value).

%! rb_next(+Tree, +Key, -Next, -Value)
% Key is in Tree, and Next is the key after it.
rb_next(Tree, Key, Next, Value) :-
    rb_assoc(Tree, Assoc),
    look_up(Assoc, Key, _),
    rb_least_above(Assoc, Key, none, Next-Value).

rb_least_above(t, _, Best, Best).
rb_least_above(t(Here, Value, _, Left, Right), Key, Best, Found) :-
    (   Here @> Key
    ->  rb_least_above(Left, Key, Here-Value, Found)
    ;   rb_least_above(Right, Key, Best, Found)
    ).

%! rb_previous(+Tree, +Key, -Previous, -Value)
% Key is in Tree, and Previous is the key before it.
rb_previous(Tree, Key, Previous, Value) :-
    rb_assoc(Tree, Assoc),
    look_up(Assoc, Key, _),
    rb_greatest_below(Assoc, Key, none, Previous-Value).

rb_greatest_below(t, _, Best, Best).
rb_greatest_below(t(Here, Value, _, Left, Right), Key, Best, Found) :-
    (   Here @< Key
    ->  rb_greatest_below(Right, Key, Here-Value, Found)
    ;   rb_greatest_below(Left, Key, Best, Found)
    ).

%! rb_insert(+Tree, +Key, ?Value, -Changed)
% Changed is Tree with Value for Key.
rb_insert(Tree, Key, Value, rb(Changed)) :-
    rb_assoc(Tree, Assoc),
    put_assoc(Key, Assoc, Value, Changed).

%! rb_insert_new(+Tree, +Key, ?Value, -Larger)
% Like rb_insert/4, but fails if Key is in Tree.
rb_insert_new(Tree, Key, Value, Larger) :-
    \+ rb_lookup(Key, _, Tree),
    rb_insert(Tree, Key, Value, Larger).

%! rb_update(+Tree, +Key, ?NewValue, -Changed)
% Like rb_insert/4, but fails unless Key is in Tree.
rb_update(Tree, Key, NewValue, Changed) :-
    rb_update(Tree, Key, _, NewValue, Changed).

%! rb_update(+Tree, +Key, ?Value, ?NewValue, -Changed)
% Key has Value in Tree, and Changed is the same but with NewValue.
rb_update(Tree, Key, Value, NewValue, Changed) :-
    rb_lookup(Key, Value, Tree),
    rb_insert(Tree, Key, NewValue, Changed).

%! rb_apply(+Tree, +Key, :Goal, -Changed) is meta(?, ?, 2, ?)
% Changes the value of Key by call(Goal, Value, NewValue).
rb_apply(Tree, Key, Goal, Changed) :-
    rb_lookup(Key, Value, Tree),
    call(Goal, Value, NewValue),
    rb_insert(Tree, Key, NewValue, Changed).

%! rb_delete(+Tree, +Key, -Rest)
% Key is in Tree, and Rest has the other keys.
rb_delete(Tree, Key, Rest) :-
    rb_delete(Tree, Key, _, Rest).

%! rb_delete(+Tree, +Key, ?Value, -Rest)
% Key has Value in Tree, and Rest has the other keys.
rb_delete(Tree, Key, Value, rb(Rest)) :-
    rb_assoc(Tree, Assoc),
    del_assoc(Key, Assoc, Value, Rest).

%! rb_del_min(+Tree, -Key, -Value, -Rest)
% Key is the least key in Tree, and Rest has the others.
rb_del_min(Tree, Key, Value, rb(Rest)) :-
    rb_assoc(Tree, Assoc),
    del_min_assoc(Assoc, Key, Value, Rest).

%! rb_del_max(+Tree, -Key, -Value, -Rest)
% Key is the greatest key in Tree, and Rest has the others.
rb_del_max(Tree, Key, Value, rb(Rest)) :-
    rb_assoc(Tree, Assoc),
    del_max_assoc(Assoc, Key, Value, Rest).

%! rb_visit(+Tree, -Pairs)
% Pairs has each Key-Value of Tree, in the order of the keys.
rb_visit(Tree, Pairs) :-
    rb_assoc(Tree, Assoc),
    assoc_to_list(Assoc, Pairs).

%! rb_keys(+Tree, -Keys)
% Keys are the keys of Tree, in order.
rb_keys(Tree, Keys) :-
    rb_assoc(Tree, Assoc),
    assoc_to_keys(Assoc, Keys).

%! rb_size(+Tree, -Size)
% Tree has Size keys.
rb_size(Tree, Size) :-
    rb_visit(Tree, Pairs),
    length(Pairs, Size).

%! rb_map(+Tree, :Goal) is meta(?, 1)
% call(Goal, Value) holds for each value in Tree.
rb_map(Tree, Goal) :-
    rb_assoc(Tree, Assoc),
    map_assoc(Goal, Assoc),
    !.

%! rb_map(+Tree, :Goal, -Mapped) is meta(?, 2, ?)
% Mapped has the keys of Tree, with values given by call(Goal, Value, NewValue).
rb_map(Tree, Goal, rb(Mapped)) :-
    rb_assoc(Tree, Assoc),
    map_assoc(Goal, Assoc, Mapped),
    !.

%! rb_partial_map(+Tree, +Keys, :Goal, -Mapped) is meta(?, ?, 2, ?)
% Like rb_map/3, for the values of Keys only.
rb_partial_map(Tree, Keys, Goal, Mapped) :-
    require(list, Keys),
    rb_apply_each(Keys, Goal, Tree, Mapped),
    !.

rb_apply_each([], _, Tree, Tree).
rb_apply_each([Key|Keys], Goal, Tree, Mapped) :-
    rb_apply(Tree, Key, Goal, Changed),
    rb_apply_each(Keys, Goal, Changed, Mapped).

%! rb_fold(:Goal, +Tree, +Start, -End) is meta(3, ?, ?, ?)
% Like foldl/4, over each Key-Value of Tree.
rb_fold(Goal, Tree, Start, End) :-
    rb_visit(Tree, Pairs),
    foldl(Goal, Pairs, Start, End).

%! rb_clone(+Tree, -Clone, -Pairs)
% Clone has the keys of Tree with new variables as values, and Pairs lists it.
rb_clone(Tree, Clone, Pairs) :-
    rb_keys(Tree, Keys),
    pairs_keys(Pairs, Keys),
    list_to_rbtree(Pairs, Clone).

%! list_to_rbtree(+Pairs, -Tree)
% Tree has each Key-Value of Pairs; of several values for a key, it has the least.
list_to_rbtree(Pairs, rb(Assoc)) :-
    require(list(pair), Pairs),
    msort(Pairs, Sorted),
    sort(1, @<, Sorted, Unique),
    list_to_assoc(Unique, Assoc).

%! ord_list_to_rbtree(+Pairs, -Tree)
% Like list_to_rbtree/2, for Pairs that are sorted already.
ord_list_to_rbtree(Pairs, Tree) :-
    list_to_rbtree(Pairs, Tree).
