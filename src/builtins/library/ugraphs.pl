% Directed graphs: SWI-Prolog's library(ugraphs).
%
% A graph is a list of Vertex-Neighbours, sorted by vertex, and Neighbours is an ordered set.

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
% Graph has Vertices and Edges, each From-To; it is a sorted list of Vertex-Neighbours.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    require(list, Vertices),
    require(list(pair), Edges),
    sort(Edges, SortedEdges),
    pairs_keys_values(SortedEdges, Sources, Targets),
    ord_union([Vertices, Sources, Targets], All),
    graph_rows(All, SortedEdges, Graph).

graph_rows([], _, []).
graph_rows([Vertex|Vertices], Edges, [Vertex-Neighbours|Rows]) :-
    values_of_key(Edges, Vertex, Neighbours, Rest),
    graph_rows(Vertices, Rest, Rows).

%! vertices(+Graph, -Vertices)
% Vertices are those of Graph, in order.
vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%! edges(+Graph, -Edges)
% Edges has From-To for each edge of Graph, in order.
edges(Graph, Edges) :-
    require(list, Graph),
    graph_edges(Graph, Edges).

graph_edges([], []).
graph_edges([Vertex-Neighbours|Graph], Edges) :-
    graph_edges_from(Neighbours, Vertex, Edges, Rest),
    graph_edges(Graph, Rest).

graph_edges_from([], _, Edges, Edges).
graph_edges_from([To|Neighbours], From, [From-To|Edges], Rest) :-
    graph_edges_from(Neighbours, From, Edges, Rest).

%! neighbours(+Vertex, +Graph, -Neighbours)
% Neighbours are the vertices to which Vertex has an edge.
neighbours(Vertex, Graph, Neighbours) :-
    require(nonvar, Graph),
    Graph = [Other-Found|Rest],
    (   Other == Vertex
    ->  Neighbours = Found
    ;   neighbours(Vertex, Rest, Neighbours)
    ).

%! neighbors(+Vertex, +Graph, -Neighbours)
% Another spelling of neighbours/3.
neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%! add_vertices(+Graph, +Vertices, -Larger)
% Larger is Graph with Vertices.
add_vertices(Graph, Vertices, Larger) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph, Added, Larger).

%! add_edges(+Graph, +Edges, -Larger)
% Larger is Graph with Edges and their vertices.
add_edges(Graph, Edges, Larger) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph, Added, Larger).

%! ugraph_union(+Left, +Right, -Union)
% Union has the vertices and edges of both graphs.
ugraph_union([], Right, Right).
ugraph_union([V-Vs|Left], Right, Union) :-
    (   Right = [W-Ws|Others]
    ->  (   V @< W
        ->  Union = [V-Vs|Rest],
            ugraph_union(Left, Right, Rest)
        ;   V @> W
        ->  Union = [W-Ws|Rest],
            ugraph_union([V-Vs|Left], Others, Rest)
        ;   ord_union(Vs, Ws, Both),
            Union = [V-Both|Rest],
            ugraph_union(Left, Others, Rest)
        )
    ;   Union = [V-Vs|Left]
    ).

%! del_vertices(+Graph, +Vertices, -Smaller)
% Smaller is Graph without Vertices and their edges.
del_vertices(Graph, Vertices, Smaller) :-
    sort(Vertices, Removed),
    graph_without(Graph, Removed, Smaller).

graph_without([], _, []).
graph_without([Vertex-Neighbours|Graph], Removed, Smaller) :-
    (   ord_memberchk(Vertex, Removed)
    ->  Smaller = Rest
    ;   ord_subtract(Neighbours, Removed, Kept),
        Smaller = [Vertex-Kept|Rest]
    ),
    graph_without(Graph, Removed, Rest).

%! del_edges(+Graph, +Edges, -Smaller)
% Smaller is Graph without Edges; it keeps every vertex.
del_edges(Graph, Edges, Smaller) :-
    sort(Edges, Removed),
    edges(Graph, All),
    ord_subtract(All, Removed, Kept),
    vertices(Graph, Vertices),
    graph_rows(Vertices, Kept, Smaller).

%! transpose_ugraph(+Graph, -Transposed)
% Transposed is Graph with every edge reversed.
transpose_ugraph(Graph, Transposed) :-
    edges(Graph, Edges),
    transpose_pairs(Edges, Reversed),
    vertices(Graph, Vertices),
    vertices_edges_to_ugraph(Vertices, Reversed, Transposed).

%! complement(+Graph, -Complement)
% Complement joins two different vertices wherever Graph does not.
complement(Graph, Complement) :-
    require(list, Graph),
    vertices(Graph, Vertices),
    graph_complement(Graph, Vertices, Complement).

graph_complement([], _, []).
graph_complement([Vertex-Neighbours|Graph], Vertices, [Vertex-Others|Complement]) :-
    ord_add_element(Neighbours, Vertex, Excluded),
    ord_subtract(Vertices, Excluded, Others),
    graph_complement(Graph, Vertices, Complement).

%! compose(+Left, +Right, -Composed)
% Composed has an edge for each edge of Left that is followed by one of Right.
compose(Left, Right, Composed) :-
    list_to_assoc(Right, Index),
    graph_composed(Left, Index, Rows),
    vertices(Right, Vertices),
    add_vertices(Rows, Vertices, Composed).

graph_composed([], _, []).
graph_composed([Vertex-Neighbours|Graph], Index, [Vertex-Reached|Rows]) :-
    graph_successors(Neighbours, Index, Sets),
    ord_union(Sets, Reached),
    graph_composed(Graph, Index, Rows).

graph_successors([], _, []).
graph_successors([Vertex|Vertices], Index, [Neighbours|Sets]) :-
    ( look_up(Index, Vertex, Found) -> Neighbours = Found ; Neighbours = [] ),
    graph_successors(Vertices, Index, Sets).

%! reachable(+Vertex, +Graph, -Vertices)
% Vertices are Vertex and all that a path leads to from it, in order.
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Index),
    look_up(Index, Vertex, _),
    graph_reached([Vertex], Index, t, Vertices).

graph_reached([], _, Seen, Vertices) :-
    assoc_to_keys(Seen, Vertices).
graph_reached([Vertex|Pending], Index, Seen, Vertices) :-
    (   look_up(Seen, Vertex, _)
    ->  graph_reached(Pending, Index, Seen, Vertices)
    ;   put_assoc(Vertex, Seen, true, NowSeen),
        graph_successors([Vertex], Index, [Neighbours]),
        append(Neighbours, Pending, Next),
        graph_reached(Next, Index, NowSeen, Vertices)
    ).

%! transitive_closure(+Graph, -Closure)
% Closure has an edge wherever Graph has a path of one or more edges.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    graph_closure(Graph, Index, Closure).

graph_closure([], _, []).
graph_closure([Vertex-Neighbours|Graph], Index, [Vertex-Reached|Closure]) :-
    graph_reached(Neighbours, Index, t, Reached),
    graph_closure(Graph, Index, Closure).

%! top_sort(+Graph, -Sorted)
% Sorted has each vertex before those that it has an edge to; it fails if there is a cycle.
top_sort(Graph, Sorted) :-
    graph_sources(Graph, Index, Waiting, Sources),
    graph_order(Sources, Index, Waiting, Sorted).

%! top_sort(+Graph, ?Tail, -Sorted)
% Like top_sort/2, but Sorted ends in Tail.
top_sort(Graph, Tail, Sorted) :-
    top_sort(Graph, Vertices),
    append(Vertices, Tail, Sorted).

%! ugraph_layers(+Graph, -Layers)
% The first layer has the vertices that no edge leads to, the next has those that only it leads to,
% and so on.
ugraph_layers(Graph, Layers) :-
    graph_sources(Graph, Index, Waiting, Sources),
    graph_layers(Sources, Index, Waiting, Layers).

% Kahn's algorithm. Waiting counts, for each vertex, the edges into it that have not been passed.
graph_sources(Graph, Index, Waiting, Sources) :-
    list_to_assoc(Graph, Index),
    pairs_keys_values(Graph, Vertices, Sets),
    append(Sets, Targets),
    msort(Targets, SortedTargets),
    clumped(SortedTargets, Counts),
    list_to_assoc(Counts, Waiting),
    pairs_keys(Counts, Entered),
    ord_subtract(Vertices, Entered, Sources).

graph_order([], _, t, []).
graph_order([Vertex|Vertices], Index, Waiting, [Vertex|Sorted]) :-
    look_up(Index, Vertex, Targets),
    graph_pass_edges(Targets, Waiting, StillWaiting, Freed),
    reverse_onto(Freed, Vertices, Next),
    graph_order(Next, Index, StillWaiting, Sorted).

graph_layers([], _, t, []).
graph_layers([Vertex|Vertices], Index, Waiting, [[Vertex|Vertices]|Layers]) :-
    graph_successors([Vertex|Vertices], Index, Sets),
    append(Sets, Targets),
    graph_pass_edges(Targets, Waiting, StillWaiting, Freed),
    graph_layers(Freed, Index, StillWaiting, Layers).

graph_pass_edges([], Waiting, Waiting, []).
graph_pass_edges([Target|Targets], Waiting0, Waiting, Freed) :-
    look_up(Waiting0, Target, Count),
    (   Count =:= 1
    ->  del_assoc(Target, Waiting0, _, Waiting1),
        Freed = [Target|Rest]
    ;   Fewer is Count - 1,
        put_assoc(Target, Waiting0, Fewer, Waiting1),
        Freed = Rest
    ),
    graph_pass_edges(Targets, Waiting1, Waiting, Rest).

%! connect_ugraph(+Graph, -Start, -Connected)
% Connected is Graph with a new first vertex, Start, that has an edge to every other.
connect_ugraph([], 0, []).
connect_ugraph([First-Neighbours|Rows], Start, [Start-Vertices, First-Neighbours|Rows]) :-
    vertices([First-Neighbours|Rows], Vertices),
    ( number(First) -> Start is First - 1 ; Start = 0 ).
