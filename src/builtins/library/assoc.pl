% Association lists: maps from keys to values, as AVL trees.
%
% A tree is t, or t(Key, Value, Height, Left, Right). Keys are in the standard order, and the heights
% of Left and Right differ by one at most, so every operation on one key takes logarithmic time.

%! empty_assoc(?Assoc)
% Assoc has no keys.
empty_assoc(t).

%! is_assoc(@Term)
% Term looks like an association list.
is_assoc(Term) :-
    nonvar(Term),
    tree_height(Term, _).

%! get_assoc(+Key, +Assoc, -Value)
% Key has Value in Assoc.
get_assoc(Key, Assoc, Value) :-
    require_assoc(Assoc),
    look_up(Assoc, Key, Value).

require_assoc(Term) :-
    (   is_assoc(Term)
    ->  true
    ;   wrong_type(assoc, Term)
    ).

look_up(t(Here, Found, _, Left, Right), Key, Value) :-
    compare(Order, Key, Here),
    (   Order == (<)
    ->  look_up(Left, Key, Value)
    ;   Order == (>)
    ->  look_up(Right, Key, Value)
    ;   Value = Found
    ).

%! get_assoc(+Key, +Assoc, ?Value, -Changed, ?NewValue)
% Key has Value in Assoc, and Changed is the same but with NewValue.
get_assoc(Key, Assoc, Value, Changed, NewValue) :-
    get_assoc(Key, Assoc, Value),
    put_assoc(Key, Assoc, NewValue, Changed).

%! put_assoc(+Key, +Assoc, +Value, -Changed)
% Changed is Assoc with Value for Key.
put_assoc(Key, Assoc, Value, Changed) :-
    require_assoc(Assoc),
    insert_key(Assoc, Key, Value, Tree),
    Changed = Tree.

insert_key(t, Key, Value, t(Key, Value, 1, t, t)).
insert_key(t(K, V, Height, Left, Right), Key, Value, Tree) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert_key(Left, Key, Value, NewLeft),
        balanced(K, V, NewLeft, Right, Tree)
    ;   Order == (>)
    ->  insert_key(Right, Key, Value, NewRight),
        balanced(K, V, Left, NewRight, Tree)
    ;   Tree = t(K, Value, Height, Left, Right)
    ).

%! del_assoc(+Key, +Assoc, ?Value, -Rest)
% Key has Value in Assoc, and Rest has the other keys.
del_assoc(Key, Assoc, Value, Rest) :-
    require_assoc(Assoc),
    delete_key(Assoc, Key, Value, Tree),
    Rest = Tree.

delete_key(t(K, V, _, Left, Right), Key, Value, Tree) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  delete_key(Left, Key, Value, NewLeft),
        balanced(K, V, NewLeft, Right, Tree)
    ;   Order == (>)
    ->  delete_key(Right, Key, Value, NewRight),
        balanced(K, V, Left, NewRight, Tree)
    ;   Value = V,
        (   del_min_assoc(Right, NextKey, NextValue, NewRight)
        ->  balanced(NextKey, NextValue, Left, NewRight, Tree)
        ;   Tree = Left
        )
    ).

%! del_min_assoc(+Assoc, -Key, -Value, -Rest)
% Key is the least key in Assoc, and Rest has the others.
del_min_assoc(t(K, V, _, Left, Right), Key, Value, Rest) :-
    (   Left = t
    ->  Key-Value-Rest = K-V-Right
    ;   del_min_assoc(Left, Key, Value, NewLeft),
        balanced(K, V, NewLeft, Right, Rest)
    ).

%! del_max_assoc(+Assoc, -Key, -Value, -Rest)
% Key is the greatest key in Assoc, and Rest has the others.
del_max_assoc(t(K, V, _, Left, Right), Key, Value, Rest) :-
    (   Right = t
    ->  Key-Value-Rest = K-V-Left
    ;   del_max_assoc(Right, Key, Value, NewRight),
        balanced(K, V, Left, NewRight, Rest)
    ).

% Joins two trees whose heights differ by two at most.
balanced(Key, Value, Left, Right, Tree) :-
    tree_height(Left, LeftHeight),
    tree_height(Right, RightHeight),
    (   LeftHeight > RightHeight + 1
    ->  rotate_right(Left, Key, Value, Right, Tree)
    ;   RightHeight > LeftHeight + 1
    ->  rotate_left(Right, Key, Value, Left, Tree)
    ;   Height is max(LeftHeight, RightHeight) + 1,
        Tree = t(Key, Value, Height, Left, Right)
    ).

rotate_right(t(K, V, _, Outer, Inner), Key, Value, Right, Tree) :-
    (   taller(Inner, Outer)
    ->  Inner = t(TopKey, TopValue, _, InnerLeft, InnerRight),
        tree_node(K, V, Outer, InnerLeft, NewLeft),
        tree_node(Key, Value, InnerRight, Right, NewRight),
        tree_node(TopKey, TopValue, NewLeft, NewRight, Tree)
    ;   tree_node(Key, Value, Inner, Right, NewRight),
        tree_node(K, V, Outer, NewRight, Tree)
    ).

rotate_left(t(K, V, _, Inner, Outer), Key, Value, Left, Tree) :-
    (   taller(Inner, Outer)
    ->  Inner = t(TopKey, TopValue, _, InnerLeft, InnerRight),
        tree_node(Key, Value, Left, InnerLeft, NewLeft),
        tree_node(K, V, InnerRight, Outer, NewRight),
        tree_node(TopKey, TopValue, NewLeft, NewRight, Tree)
    ;   tree_node(Key, Value, Left, Inner, NewLeft),
        tree_node(K, V, NewLeft, Outer, Tree)
    ).

tree_node(Key, Value, Left, Right, t(Key, Value, Height, Left, Right)) :-
    tree_height(Left, LeftHeight),
    tree_height(Right, RightHeight),
    Height is max(LeftHeight, RightHeight) + 1.

taller(Tree, Other) :-
    tree_height(Tree, Height),
    tree_height(Other, OtherHeight),
    Height > OtherHeight.

tree_height(t, 0).
tree_height(t(_, _, Height, _, _), Height).

%! list_to_assoc(+Pairs, -Assoc)
% Assoc has each Key-Value of Pairs, in which no key may occur twice.
list_to_assoc(Pairs, Assoc) :-
    require(list(pair), Pairs),
    sort(1, @<, Pairs, Sorted),
    (   same_length(Pairs, Sorted)
    ->  length(Sorted, Count),
        build_tree(Count, Sorted, [], Assoc)
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%! ord_list_to_assoc(+Pairs, -Assoc)
% Like list_to_assoc/2, for Pairs that are sorted already.
ord_list_to_assoc(Pairs, Assoc) :-
    list_to_assoc(Pairs, Assoc).

% Makes a tree of the first Count pairs, which leaves Rest.
build_tree(Count, Pairs, Rest, Tree) :-
    (   Count =:= 0
    ->  Rest = Pairs,
        Tree = t
    ;   LeftCount is Count // 2,
        RightCount is Count - LeftCount - 1,
        build_tree(LeftCount, Pairs, [Key-Value|Middle], Left),
        build_tree(RightCount, Middle, Rest, Right),
        tree_node(Key, Value, Left, Right, Tree)
    ).

%! assoc_to_list(+Assoc, -Pairs)
% Pairs has each Key-Value of Assoc, in the order of the keys.
assoc_to_list(Assoc, Pairs) :-
    require_assoc(Assoc),
    tree_pairs(Assoc, Pairs, []).

tree_pairs(t) -->
    [].
tree_pairs(t(Key, Value, _, Left, Right)) -->
    tree_pairs(Left),
    [Key-Value],
    tree_pairs(Right).

%! assoc_to_keys(+Assoc, -Keys)
% Keys are the keys of Assoc, in order.
assoc_to_keys(Assoc, Keys) :-
    assoc_to_list(Assoc, Pairs),
    pairs_keys(Pairs, Keys).

%! assoc_to_values(+Assoc, -Values)
% Values are the values of Assoc, in the order of their keys.
assoc_to_values(Assoc, Values) :-
    assoc_to_list(Assoc, Pairs),
    pairs_values(Pairs, Values).

%! gen_assoc(?Key, +Assoc, ?Value)
% Like get_assoc/3, but can give every key, in order.
gen_assoc(Key, Assoc, Value) :-
    require_assoc(Assoc),
    tree_member(Assoc, Key, Value).

tree_member(t(Here, Found, _, Left, Right), Key, Value) :-
    (   tree_member(Left, Key, Value)
    ;   Right == t
    ->  Key-Value = Here-Found
    ;   (   Key-Value = Here-Found
        ;   tree_member(Right, Key, Value)
        )
    ).

%! min_assoc(+Assoc, -Key, -Value)
% Key is the least key in Assoc.
min_assoc(t(Here, Found, _, Left, _), Key, Value) :-
    ( Left = t -> Key-Value = Here-Found ; min_assoc(Left, Key, Value) ).

%! max_assoc(+Assoc, -Key, -Value)
% Key is the greatest key in Assoc.
max_assoc(t(Here, Found, _, _, Right), Key, Value) :-
    ( Right = t -> Key-Value = Here-Found ; max_assoc(Right, Key, Value) ).

%! map_assoc(:Goal, +Assoc) is meta(1, ?)
% call(Goal, Value) holds for each value in Assoc.
map_assoc(Goal, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

%! map_assoc(:Goal, +Assoc, -Mapped) is meta(2, ?, ?)
% Mapped has the keys of Assoc, with values given by call(Goal, Value, NewValue).
map_assoc(Goal, Assoc, Mapped) :-
    require_assoc(Assoc),
    map_tree(Assoc, Goal, Mapped).

map_tree(t, _, t).
map_tree(t(Key, Value, Height, Left, Right), Goal, t(Key, NewValue, Height, NewLeft, NewRight)) :-
    map_tree(Left, Goal, NewLeft),
    call(Goal, Value, NewValue),
    map_tree(Right, Goal, NewRight).
