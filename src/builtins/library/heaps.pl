% Priority queues, as pairing heaps.
%
% A heap is heap(Tree, Size). A tree is nil, or node(Priority, Key, Subtrees), and no subtree has a
% Priority that comes earlier in the standard order.

%! empty_heap(?Heap)
% Heap has no keys.
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Key)
% Heap has only Key, with Priority.
singleton_heap(heap(node(Priority, Key, []), 1), Priority, Key).

%! heap_size(+Heap, -Size)
% Heap has Size keys.
heap_size(heap(_, Size), Size).

%! add_to_heap(+Heap, +Priority, ?Key, -Larger)
% Larger is Heap with Key at Priority.
add_to_heap(Heap, Priority, Key, Larger) :-
    singleton_heap(Single, Priority, Key),
    merge_heaps(Heap, Single, Larger).

%! min_of_heap(+Heap, -Priority, -Key)
% Key has the least Priority in Heap.
min_of_heap(heap(node(Priority, Key, _), _), Priority, Key).

%! get_from_heap(+Heap, -Priority, -Key, -Rest)
% Key has the least Priority in Heap, and Rest has the other keys.
get_from_heap(heap(node(Priority, Key, Subtrees), Size), Priority, Key, heap(Tree, Smaller)) :-
    Smaller is Size - 1,
    meld_in_pairs(Subtrees, Melded),
    Tree = Melded.

%! merge_heaps(+Left, +Right, -Merged)
% Merged has the keys of both heaps.
merge_heaps(heap(Left, LeftSize), heap(Right, RightSize), heap(Tree, Size)) :-
    Size is LeftSize + RightSize,
    meld(Left, Right, Tree).

% Of equal priorities, the left comes first, but in SWI-Prolog's dialect the right does, as it does there.
meld(nil, Tree, Tree).
meld(node(P, K, Trees), Other, Tree) :-
    (   Other = node(Priority, Key, Subtrees)
    ->  (   ( P == Priority -> \+ in_swi_dialect ; P @< Priority )
        ->  Tree = node(P, K, [Other|Trees])
        ;   Tree = node(Priority, Key, [node(P, K, Trees)|Subtrees])
        )
    ;   Tree = node(P, K, Trees)
    ).

meld_in_pairs([], nil).
meld_in_pairs([First|Trees], Tree) :-
    (   Trees = [Second|Others]
    ->  meld(First, Second, Pair),
        meld_in_pairs(Others, Rest),
        meld(Pair, Rest, Tree)
    ;   Tree = First
    ).

%! list_to_heap(+Pairs, -Heap)
% Heap has each Priority-Key of Pairs.
list_to_heap(Pairs, Heap) :-
    require(list(pair), Pairs),
    add_all_to_heap(Pairs, heap(nil, 0), Heap).

add_all_to_heap([], Heap, Heap).
add_all_to_heap([Priority-Key|Pairs], Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap1),
    add_all_to_heap(Pairs, Heap1, Heap).

%! heap_to_list(+Heap, -Pairs)
% Pairs has each Priority-Key of Heap, least first.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Others],
        heap_to_list(Rest, Others)
    ;   Pairs = []
    ).

%! is_heap(@Term)
% Term looks like a heap.
is_heap(Term) :-
    subsumes_term(heap(_, _), Term),
    Term = heap(Tree, Size),
    integer(Size),
    ( Tree == nil -> Size =:= 0 ; subsumes_term(node(_, _, _), Tree) ).

%! min_of_heap(+Heap, -Priority, -Key, -NextPriority, -NextKey)
% Like min_of_heap/3, with the key that would come next.
min_of_heap(Heap, Priority, Key, NextPriority, NextKey) :-
    get_from_heap(Heap, Priority, Key, Rest),
    min_of_heap(Rest, NextPriority, NextKey).

%! delete_from_heap(+Heap, ?Priority, +Key, -Rest)
% Key has Priority in Heap, and Rest has the other keys; it may look at them all.
delete_from_heap(Heap, Priority, Key, Rest) :-
    delete_from_heap(Heap, Priority, Key, [], Rest).

delete_from_heap(Heap, Priority, Key, Passed, Rest) :-
    get_from_heap(Heap, Least, First, Others),
    (   Least-First = Priority-Key
    ->  add_all_to_heap(Passed, Others, Rest)
    ;   delete_from_heap(Others, Priority, Key, [Least-First|Passed], Rest)
    ).
