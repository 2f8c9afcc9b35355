% The names of files. Their parts are separated by slashes.

%! file_base_name(+Path, -Name)
% Name is the last part of Path.
file_base_name(Path, Name) :-
    split_path(Path, _, Name).

%! file_directory_name(+Path, -Directory)
% Directory is Path without its last part, or '.' if it has only one.
file_directory_name(Path, Directory) :-
    split_path(Path, Directory, _).

split_path(Path, Directory, Name) :-
    path_parts(Path, Root, Parts),
    (   append(Folders, [Last], Parts)
    ->  joined_path(Root, Folders, Directory),
        Name = Last
    ;   joined_path(Root, [], Directory),
        Name = Root
    ).

% Root is '' or /, or on Windows a drive such as 'C:/'.
path_parts(Path, Root, Parts) :-
    text_atom(Path, Atom),
    split_root(Atom, Root, Rest),
    atomic_list_concat(Pieces, /, Rest),
    delete(Pieces, '', Parts).

joined_path(Root, Parts, Path) :-
    (   Root == '', Parts == []
    ->  Path = '.'
    ;   atomic_list_concat(Parts, /, Relative),
        atom_concat(Root, Relative, Path)
    ).

%! is_absolute_file_name(+Path)
% Path starts with a slash, or on Windows with a drive.
is_absolute_file_name(Path) :-
    ( compound(Path) -> is_list(Path) ; true ),
    text_atom(Path, Atom),
    \+ split_root(Atom, '', _).

%! is_relative_file_name(+Path)
% Path is not absolute.
is_relative_file_name(Path) :-
    \+ is_absolute_file_name(Path).

%! file_name_extension(?Base, ?Extension, ?Path)
% Path is Base, a dot and Extension, which is '' if there is none and is not added twice.
file_name_extension(Base, Extension, Path) :-
    (   nonvar(Path)
    ->  decompose_file_name(Path, Directory, Stem, Suffix),
        bare_extension(Suffix, Bare),
        ( var(Extension) -> Extension = Bare ; bare_extension(Extension, Bare) ),
        atom_concat(Directory, Stem, Base)
    ;   text_atom(Base, Atom),
        bare_extension(Extension, Bare),
        (   ( Bare == '' ; file_name_extension(_, Bare, Atom) )
        ->  Path = Atom
        ;   atomic_list_concat([Atom, '.', Bare], Path)
        )
    ).

bare_extension(Extension, Bare) :-
    text_atom(Extension, Atom),
    ( atom_concat('.', Rest, Atom) -> Bare = Rest ; Bare = Atom ).

%! decompose_file_name(+Path, -Directory, -Stem, -Suffix)
% Path is the three joined: Directory ends with the last slash, and Suffix starts with the last dot
% after it.
decompose_file_name(Path, Directory, Stem, Suffix) :-
    text_atom(Path, Atom),
    atomic_list_concat(Pieces, /, Atom),
    last(Pieces, Name),
    atom_concat(Directory, Name, Atom),
    atomic_list_concat([_|Extensions], '.', Name),
    ( last(Extensions, Extension) -> atom_concat('.', Extension, Suffix) ; Suffix = '' ),
    atom_concat(Stem, Suffix, Name).

%! directory_file_path(?Directory, ?File, ?Path)
% Path is File in Directory; an absolute File is itself.
directory_file_path(Directory, File, Path) :-
    (   nonvar(Directory), nonvar(File)
    ->  text_atom(File, Name),
        directory_prefix(Directory, Prefix),
        (   ( is_absolute_file_name(Name) ; Prefix == './' )
        ->  Path = Name
        ;   atom_concat(Prefix, Name, Path)
        )
    ;   nonvar(Directory)
    ->  directory_prefix(Directory, Prefix),
        text_atom(Path, Whole),
        ( atom_concat(Prefix, Rest, Whole) -> File = Rest ; Prefix == './', File = Whole )
    ;   nonvar(File)
    ->  text_atom(Path, Whole),
        atomic_list_concat([/, File], Ending),
        atom_concat(Directory, Ending, Whole)
    ;   split_path(Path, Directory, File)
    ).

directory_prefix(Directory, Prefix) :-
    text_atom(Directory, Atom),
    ( sub_atom(Atom, _, 1, 0, /) -> Prefix = Atom ; atom_concat(Atom, /, Prefix) ).

%! relative_file_name(?Path, +Origin, ?Relative) is outside
% Relative leads to Path from the directory of the file Origin.
relative_file_name(Path, Origin, Relative) :-
    absolute_file_name(Origin, From),
    ( sub_atom(Origin, _, 1, 0, /) -> Directory = From ; file_directory_name(From, Directory) ),
    (   var(Path)
    ->  resolved_path(Directory, Relative, Path)
    ;   absolute_file_name(Path, To),
        path_parts(Directory, _, FromParts),
        path_parts(To, _, ToParts),
        path_between(FromParts, ToParts, Parts),
        joined_path('', Parts, Relative)
    ).

path_between(From, To, Parts) :-
    (   From = [Same|MoreFrom], To = [Same|MoreTo]
    ->  path_between(MoreFrom, MoreTo, Parts)
    ;   findall('..', member(_, From), Parts, To)
    ).

%! absolute_file_name(+File, -Path) is outside
% Path is File from the root, without . or .. parts; File may be Alias(Name), as for
% expand_file_search_path/2.
absolute_file_name(File, Path) :-
    absolute_file_name(File, Path, []).

%! absolute_file_name(+File, -Path, +Options) is outside
% As absolute_file_name/2, for a file that fits extensions(List), file_type(Type) and access(Mode);
% also relative_to(Place), expand(Boolean), solutions(all) and file_errors(fail).
absolute_file_name(File, Path, Options) :-
    is_list(Path),
    \+ is_list(Options),
    !,
    absolute_file_name(File, Options, Path).
absolute_file_name(File, Path, Options) :-
    require_options(Options,
                    [ extensions(list), file_type(oneof([txt, regular, prolog, source, directory])),
                      access(oneof([none, exist, read, write, append, execute, search])),
                      relative_to(text), expand(boolean), solutions(oneof([first, all])),
                      file_errors(oneof([error, fail])) ],
                    file_name_option),
    findall(Candidate, fitting_path(File, Options, Candidate), Paths),
    (   Paths = [First|_]
    ->  ( option(solutions(all), Options) -> member(Path, Paths) ; Path = First )
    ;   \+ option(file_errors(fail), Options),
        existence_error(source_sink, File)
    ).

fitting_path(File, Options, Path) :-
    option(file_type(Type), Options, txt),
    ( memberchk(Type, [prolog, source]) -> Usual = [pl, prolog, ''] ; Usual = [''] ),
    option(extensions(Extensions), Options, Usual),
    option(access(Mode), Options, none),
    option(relative_to(Place), Options, '.'),
    working_directory(Current),
    resolved_path(Current, Place, Origin),
    ( exists_file(Origin) -> file_directory_name(Origin, Directory) ; Directory = Origin ),
    expand_file_search_path(File, Written),
    ( option(expand(true), Options) -> expand_file_name(Written, Names) ; Names = [Written] ),
    member(Name, Names),
    member(Extension, Extensions),
    file_name_extension(Name, Extension, Extended),
    resolved_path(Directory, Extended, Path),
    (   Type == directory -> exists_directory(Path)
    ;   Mode == none -> true
    ;   \+ exists_directory(Path)
    ),
    access_file(Path, Mode).

resolved_path(Directory, File, Path) :-
    directory_file_path(Directory, File, Joined),
    path_parts(Joined, Root, Parts),
    without_dots(Parts, [], Kept),
    joined_path(Root, Kept, Path).

without_dots([], Backwards, Parts) :-
    reverse(Backwards, Parts).
without_dots([Part|Parts], Backwards, Kept) :-
    (   Part == '.' -> Next = Backwards
    ;   Part == '..' -> ( Backwards = [_|Next] -> true ; Next = [] )
    ;   Next = [Part|Backwards]
    ),
    without_dots(Parts, Next, Kept).

%! expand_file_search_path(+File, -Path)
% Path is File, or for Alias(Name), Name in each Directory that the program's
% file_search_path(Alias, Directory) gives.
expand_file_search_path(File, Path) :-
    require(ground, File),
    search_path(File, [], Path).

search_path(File, Aliases, Path) :-
    (   File = Directory/Name
    ->  search_path(Directory, Aliases, Folder),
        directory_file_path(Folder, Name, Path)
    ;   File =.. [Alias, Name]
    ->  (   occurrences_of_var(Alias, Aliases, Count), Count > 8
        ->  domain_error(acyclic_file_search_path, Alias)
        ;   current_predicate(file_search_path/2)
        ),
        Goal = file_search_path(Alias, Directory),
        call(Goal),
        search_path(Directory, [Alias|Aliases], Folder),
        search_path(Name, Aliases, Relative),
        directory_file_path(Folder, Relative, Path)
    ;   text_atom(File, Path)
    ).

%! prolog_file_name(+File, -Name) is outside
% Name is File if that has an extension, and otherwise the first of File.pl, File.pro and
% File.prolog that exists, or File.pl.
prolog_file_name(File, Name) :-
    (   ( File == user ; \+ file_name_extension(_, '', File) )
    ->  Name = File
    ;   member(Extension, [pl, pro, prolog]),
        file_name_extension(File, Extension, Found),
        exists_file(Found)
    ->  Name = Found
    ;   file_name_extension(File, pl, Name)
    ).

%! expand_file_name(+Pattern, -Paths) is outside
% Paths are the files that match Pattern, as for wildcard_match/2, in order; ~ and a part $NAME are
% expanded.
expand_file_name(Pattern, Paths) :-
    path_parts(Pattern, Root, Parts),
    (   member(Part, Parts), has_wildcard(Part)
    ->  findall(Path, ( matching_path(Parts, Root, Path), file_exists(Path) ), Found)
    ;   findall(Path, matching_path(Parts, Root, Path), Found)
    ),
    sort(Found, Paths).

has_wildcard(Part) :-
    member(Char, [*, ?, '[', '{']),
    sub_atom(Part, _, _, _, Char),
    !.

matching_path([], Path, Path).
matching_path([Part|Parts], SoFar, Path) :-
    ( SoFar == '' -> Directory = '.' ; Directory = SoFar ),
    (   has_wildcard(Part)
    ->  exists_directory(Directory),
        directory_files(Directory, Names),
        member(Name, Names),
        ( atom_prefix(Name, '.') -> atom_prefix(Part, '.') ; true ),
        wildcard_match(Part, Name)
    ;   ( SoFar-Part == ''-(~) -> Variable = 'HOME' ; atom_concat($, Variable, Part) )
    ->  ( getenv(Variable, Name) -> true ; existence_error(variable, Variable) )
    ;   Name = Part
    ),
    ( SoFar == '' -> Next = Name ; directory_prefix(SoFar, Prefix), atom_concat(Prefix, Name, Next) ),
    matching_path(Parts, Next, Path).

%! wildcard_match(+Pattern, +Text)
% Text matches Pattern, with * for any characters, ? for one, [a-z] for one of a set, {x,y} for a
% choice, and \ to quote.
wildcard_match(Pattern, Text) :-
    string_codes(Pattern, PatternCodes),
    string_codes(Text, Codes),
    once(wildcard_codes(PatternCodes, Codes)).

wildcard_codes([], []).
wildcard_codes([Symbol|Pattern], Codes) :-
    (   Symbol == 0'*
    ->  append(_, Rest, Codes),
        wildcard_codes(Pattern, Rest)
    ;   Symbol == 0'{, codes_without("}", Inside, Pattern, [_|After])
    ->  split_string(Inside, ",", "", Choices),
        member(Choice, Choices),
        string_codes(Choice, ChoiceCodes),
        append(ChoiceCodes, After, Chosen),
        wildcard_codes(Chosen, Codes)
    ;   Codes = [Code|Rest],
        (   Symbol == 0'[, codes_without("]", Set, Pattern, [_|After])
        ->  in_wildcard_set(Set, Code)
        ;   Symbol == 0'\\
        ->  Pattern = [Code|After]
        ;   ( Symbol == 0'? -> true ; Symbol == Code ),
            After = Pattern
        ),
        wildcard_codes(After, Rest)
    ).

in_wildcard_set([First|Set], Code) :-
    ( Set = [0'-, Last|Rest] -> true ; Last-Rest = First-Set ),
    ( between(First, Last, Code) -> true ; in_wildcard_set(Rest, Code) ).
