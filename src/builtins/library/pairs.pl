% Lists of Key-Value pairs.

%! pairs_keys_values(?Pairs, ?Keys, ?Values)
% Pairs has Key-Value for each of Keys and the Value at the same position.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys)
% Keys are the keys of Pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values)
% Values are the values of Pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%! transpose_pairs(+Pairs, -Transposed)
% Transposed has Value-Key for each Key-Value, sorted on its new keys.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Flipped, Values, Keys),
    keysort(Flipped, Transposed).

%! map_list_to_pairs(:Function, +Values, -Pairs) is meta(2, ?, ?)
% Pairs has Key-Value for each of Values, where call(Function, Value, Key).
map_list_to_pairs(Function, Values, Pairs) :-
    maplist(Function, Values, Keys),
    pairs_keys_values(Pairs, Keys, Values).

%! group_pairs_by_key(+Pairs, -Groups)
% Groups has Key-Values for each run of Pairs with the same key.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    values_of_key(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

values_of_key(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Others], Next == Key
    ->  Values = [Value|More],
        values_of_key(Others, Key, More, Rest)
    ;   Values = [],
        Rest = Pairs
    ).
