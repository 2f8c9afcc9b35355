% What is being loaded, and what has been.

%! prolog_load_context(?Key, ?Value)
% While a source is being loaded, Key is module, source, file, directory or
% dialect. Inside an expansion hook it may also be term or variable_names.
prolog_load_context(Key, Value) :-
    load_position(Source, File, _),
    (   nonvar(Key)
    ->  once(load_context(Key, Source, File, Value))
    ;   load_context(Key, Source, File, Value)
    ).

load_context(module, _, _, Module) :-
    source_module(Module).
load_context(source, Source, _, Source).
load_context(file, _, File, File).
load_context(directory, _, File, Directory) :-
    findall(Before, ( member(Separator, [/, \]), sub_atom(File, Before, 1, _, Separator) ), Ends),
    max_list(Ends, Last),
    Length is max(Last, 1),
    sub_atom(File, 0, Length, _, Directory).
load_context(dialect, _, _, Dialect) :-
    current_prolog_flag(dialect, Dialect).
load_context(term, _, _, Term) :-
    term_being_expanded(Term-_).
load_context(variable_names, _, _, Bindings) :-
    ( term_being_expanded(_-Named) -> Bindings = Named ; Bindings = [] ).

%! source_location(-File, -Line)
% The directive that is running, or the term that is being expanded, begins on Line of File.
source_location(File, Line) :-
    load_position(_, File, Line).

%! source_file(?File)
% File is the whole path of a file that has been loaded.
source_file(File) :-
    loaded_files(Files),
    ( nonvar(File) -> memberchk(File, Files) ; member(File, Files) ).

%! source_file(:Head, ?File) is meta(:, ?)
% File defines or declares the predicate that Head names.
source_file(Head, File) :-
    predicate_property(Head, file(File)).
