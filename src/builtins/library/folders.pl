% Files and directories as wholes, under SWI-Prolog's names and GNU Prolog's.

%! file_exists(+Path) is outside
% There is a file or a directory at Path.
file_exists(Path) :-
    file_facts(Path, _).

%! exists_directory(+Path) is outside
% There is a directory at Path.
exists_directory(Path) :-
    file_facts(Path, file(directory, _, _)).

%! access_file(+Path, +Mode) is outside
% Path can be used in Mode: read, write, append, execute, search, exist or none; a new file can be
% written if its directory can.
access_file(Path, Mode) :-
    require(atom, Mode),
    (   Mode == none -> true
    ;   Mode == exist -> file_exists(Path)
    ;   memberchk(Mode, [write, append])
    ->  (   file_exists(Path)
        ->  file_allows(Path, write)
        ;   file_directory_name(Path, Directory),
            exists_directory(Directory),
            file_allows(Directory, write)
        )
    ;   memberchk(Mode, [read, execute, search]) -> file_allows(Path, Mode)
    ;   domain_error(io_mode, Mode)
    ).

%! file_permission(+Path, +Modes) is outside
% Path exists, and allows one or a list of read, write, execute and search.
file_permission(Path, Modes) :-
    ( is_list(Modes) -> List = Modes ; List = [Modes] ),
    file_exists(Path),
    forall(member(Mode, List), file_allows(Path, Mode)).

%! size_file(+File, -Bytes) is outside
% File has that many Bytes.
size_file(File, Bytes) :-
    existing_file(File, file(_, Bytes, _)).

%! time_file(+File, -Stamp) is outside
% File was last changed at Stamp, as from get_time/1.
time_file(File, Stamp) :-
    existing_file(File, file(_, _, Stamp)).

existing_file(File, Facts) :-
    ( file_facts(File, Found) -> Facts = Found ; existence_error(file, File) ).

%! file_property(+Path, ?Property) is outside
% Property is absolute_file_name/1, real_file_name/1, type/1, size/1, permission/1 or
% last_modification/1, and holds for Path.
file_property(Path, Property) :-
    existing_file(Path, file(Type, Bytes, Stamp)),
    absolute_file_name(Path, Absolute),
    real_path(Path, Real),
    stamp_as_dt(Stamp, Changed),
    findall(permission(Mode),
            ( member(Mode, [read, write, execute, search]), file_allows(Path, Mode) ),
            Modes),
    append([absolute_file_name(Absolute), real_file_name(Real), type(Type), size(Bytes)|Modes],
           [last_modification(Changed)], Properties),
    (   nonvar(Property), \+ ( member(Known, [permission(_)|Properties]), same_functor(Known, Property) )
    ->  domain_error(os_file_property, Property)
    ;   member(Property, Properties)
    ).

%! same_file(+Path, +Other) is outside
% The paths are the same, or lead to the same file.
same_file(Path, Other) :-
    (   Path == Other
    ->  true
    ;   real_path(Path, Real),
        real_path(Other, Real)
    ).

%! directory_files(+Directory, -Names) is outside
% Names are those in Directory, with . and .., in order.
directory_files(Directory, Names) :-
    directory_entries(Directory, Entries),
    sort(['.', '..'|Entries], Names).

%! directory_member(+Directory, -Path, +Options) is outside
% Path is in Directory; Options are recursive(Boolean), extensions(List), file_type(directory),
% matches(Pattern) and hidden(Boolean).
directory_member(Directory, Path, Options) :-
    require_options(Options, [ recursive(boolean), extensions(list), file_type(oneof([directory])),
                               matches(text), hidden(boolean) ], directory_member_option),
    directory_entries(Directory, Entries),
    sort(Entries, Names),
    member(Name, Names),
    \+ ( option(hidden(false), Options), atom_prefix(Name, '.') ),
    directory_file_path(Directory, Name, Entry),
    (   \+ ( option(extensions(Wanted), Options),
             file_name_extension(_, Own, Name),
             \+ memberchk(Own, Wanted) ),
        \+ ( option(matches(Pattern), Options), \+ wildcard_match(Pattern, Name) ),
        \+ ( option(file_type(directory), Options), \+ exists_directory(Entry) ),
        Path = Entry
    ;   option(recursive(true), Options),
        exists_directory(Entry),
        % A link may lead back up, so links are not followed.
        real_path(Directory, Real),
        directory_file_path(Real, Name, Unlinked),
        real_path(Entry, Unlinked),
        directory_member(Entry, Path, Options)
    ).

%! delete_file(+File) is outside
% Removes File.
delete_file(File) :-
    change_file(delete_file, File).

%! unlink(+File) is outside
% Removes File, if it can.
unlink(File) :-
    require(atom, File),
    catch(delete_file(File), error(Fault, Context), ignore_file_fault(Fault, Context)).

ignore_file_fault(Fault, Context) :-
    (   ( Fault = existence_error(file, _) ; Fault = permission_error(_, file, _) )
    ->  true
    ;   throw(error(Fault, Context))
    ).

%! rename_file(+Old, +New) is outside
% Gives a file or a directory a new path.
rename_file(Old, New) :-
    move_file(Old, New).

%! copy_file(+From, +To) is outside
% Copies a file to a path, or into a directory.
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name),
        directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    ( same_file(From, Target) -> permission_error(copy, file, From) ; duplicate_file(From, Target) ).

%! make_directory(+Directory) is outside
% Makes a new Directory.
make_directory(Directory) :-
    change_file(make_directory, Directory).

%! make_directory_path(+Directory) is outside
% Makes Directory and those above it, where they are missing.
make_directory_path(Directory) :-
    change_file(make_directory_path, Directory).

%! delete_directory(+Directory) is outside
% Removes an empty Directory.
delete_directory(Directory) :-
    change_file(delete_directory, Directory).

%! delete_directory_and_contents(+Directory) is outside
% Removes Directory and all that is in it.
delete_directory_and_contents(Directory) :-
    change_file(delete_directory_and_contents, Directory).

%! working_directory(-Directory) is outside
% Directory is where relative paths start.
working_directory(Directory) :-
    real_path('.', Directory).

%! working_directory(-Old, +New) is outside
% Old is the working directory, with a final slash, and New becomes that of the whole process.
working_directory(Old, New) :-
    working_directory(Current),
    directory_prefix(Current, Old),
    ( New == Old -> true ; change_directory(New) ).

%! change_directory(+Directory) is outside
% Makes Directory the working directory of the whole process.
change_directory(Directory) :-
    change_file(change_directory, Directory).

%! tmp_file(+Base, -Path) is outside
% Path is an unused name that contains Base, in the directory for temporary files; the program must
% delete what it makes there.
tmp_file(Base, Path) :-
    temporary_file('', Base, Path).

%! tmp_file_stream(+Encoding, -Path, -Stream) is outside
% Stream writes a new temporary file at Path; Encoding is as for open/4, or binary.
tmp_file_stream(Encoding, Path, Stream) :-
    tmp_file(hornlet, Path),
    ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    open(Path, write, Stream, [Option]).

%! temporary_file(+Directory, +Prefix, -Path) is outside
% Path is an unused name in Directory that starts with Prefix; '' is the directory for temporary files.
temporary_file(Directory, Prefix, Path) :-
    ( Directory == '' -> temporary_directory(Folder) ; absolute_file_name(Directory, Folder) ),
    directory_prefix(Folder, Start),
    unused_name(Start, Prefix, 16, Path).

%! temporary_name(+Template, -Path) is outside
% Path is an unused name: Template, with other characters for the XXXXXX at its end.
temporary_name(Template, Path) :-
    absolute_file_name(Template, Absolute),
    ( atom_concat(Start, 'XXXXXX', Absolute) -> true ; domain_error(temporary_name_template, Template) ),
    unused_name(Start, '', 6, Path).

unused_name(Start, Prefix, Length, Path) :-
    repeat,
    unguessable_digits(Digits),
    sub_atom(Digits, 0, Length, _, Ending),
    atomic_list_concat([Start, Prefix, Ending], Name),
    \+ file_exists(Name),
    !,
    Path = Name.
