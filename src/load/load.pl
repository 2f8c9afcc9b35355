% The predicates and directives that load programs.

%! consult(:Files) is loads, meta(:)
% Loads a file, a list of files, or user for clauses from standard input. It
% fails if there were errors, though the good clauses have been loaded.
consult(Files) :-
    load_all(Files, true, all, false).

%! reconsult(:Files) is loads, meta(:)
% An older name for consult/1.
reconsult(Files) :-
    consult(Files).

%! '.'(+File, :Files) is loads, meta(?, :)
% A list, as a goal, consults its elements.
[File|Qualified] :-
    strip_module(Qualified, Module, Files),
    consult(Module:[File|Files]).

%! ensure_loaded(:Files) is declaration, loads, meta(:)
% Consults each of Files that has not been loaded yet, and imports what it exports.
ensure_loaded(Files) :-
    load_all(Files, not_loaded, all, false).

%! use_module(:Files) is declaration, loads, meta(:)
% As ensure_loaded/1; library(Name) succeeds if that library is built in.
use_module(Files) :-
    ensure_loaded(Files).

%! use_module(:File, +Imports) is declaration, loads, meta(:, ?)
% Imports only what is in the list Imports, or with except(List) all but that.
% Name/Arity as NewName renames a predicate.
use_module(File, Imports) :-
    load_all(File, not_loaded, Imports, false).

%! reexport(:Files) is declaration, loads, meta(:)
% As use_module/1, and exports what it imports.
reexport(Files) :-
    load_all(Files, not_loaded, all, true).

%! reexport(:File, +Imports) is declaration, loads, meta(:, ?)
% As use_module/2, and exports what it imports.
reexport(File, Imports) :-
    load_all(File, not_loaded, Imports, true).

%! autoload(:File) is declaration, loads, meta(:)
% As use_module/1, but a missing file is noticed only when one of its predicates is called.
autoload(File) :-
    autoload(File, all).

%! autoload(:File, +Imports) is declaration, loads, meta(:, ?)
% Likewise, for use_module/2.
autoload(File, Imports) :-
    ( exists_source(File) -> use_module(File, Imports) ; true ).

%! load_files(:Files) is loads, meta(:)
% As consult/1.
load_files(Files) :-
    consult(Files).

%! load_files(:Files, +Options) is loads, meta(:, ?)
% As consult/1. Options are if(When), with true, changed, not_loaded or exists,
% imports(Imports), reexport(Boolean), and silent(Boolean), which makes no difference.
load_files(Files, Options) :-
    must_be(list, Options),
    forall(member(Option, Options), check_load_option(Option)),
    ( memberchk(if(When), Options) -> true ; When = true ),
    ( memberchk(imports(Imports), Options) -> true ; Imports = all ),
    ( memberchk(reexport(Export), Options) -> true ; Export = false ),
    load_all(Files, When, Imports, Export).

check_load_option(Option) :-
    must_be(ground, Option),
    (   (   Option = if(When)
        ->  memberchk(When, [true, changed, not_loaded, exists])
        ;   memberchk(Option, [imports(_), reexport(_), silent(_), must_be_module(_), encoding(_)])
        )
    ->  true
    ;   domain_error(load_option, Option)
    ).

%! exists_source(+File) is enquiry
% File is a bundled library, or a file that consult/1 would find.
exists_source(Qualified) :-
    strip_module(Qualified, _, File),
    (   nonvar(File), File = library(Name), bundled_library(Name)
    ->  true
    ;   on_behalf_of(exists_source/1, find_source(File, _))
    ).

%! include(+File) is declaration
% A directive that reads File as if its text stood here.
include(Specification) :-
    ( has_alias(Specification) -> source_path(Specification, File) ; path_text(Specification, File) ),
    on_behalf_of(include/1, include_source(File)).

%! make
% Consults again each file that has changed.
make :-
    (   on_behalf_of(make/0, open_changed_source)
    ->  ( load_opened([], false) -> make ; make, fail )
    ;   true
    ).

% load_all(+Files, +When, +Imports, +Export): the last two are as in imports.pl.
load_all(Qualified, When, Imports, Export) :-
    strip_module(Qualified, Into, Files),
    (   var(Files)
    ->  throw(error(instantiation_error, consult/1))
    ;   is_list(Files),
        \+ ( Files = [Code|_], integer(Code) )
    ->  require(acyclic, Files),
        findall(File, ( member(File, Files), \+ load_all(Into:File, When, Imports, Export) ), [])
    ;   Files = library(Written), library_name(Written, Name), bundled_library(Name)
    ->  import_library(Name, import(Into, Imports, Export))
    ;   Files == user
    ->  on_behalf_of(consult/1, open_user),
        load_opened
    ;   When == exists
    ->  ( exists_source(Files) -> load_all(Into:Files, changed, Imports, Export) ; true )
    ;   source_path(Files, File),
        (   on_behalf_of(consult/1, open_source(File, When, Into))
        ->  load_opened(Imports, Export)
        ;   on_behalf_of(consult/1, loaded_module(File, Into, Module))
        ->  import_module(Module, import(Into, Imports, Export))
        ;   true
        )
    ).

% source_path(+Specification, -Path): the default dialect's error for a plain name comes from the
% reader, which adds the extension.
source_path(Specification, Path) :-
    (   \+ has_alias(Specification),
        \+ current_prolog_flag(dialect, swi)
    ->  path_text(Specification, Path)
    ;   \+ ground(Specification)
    ->  throw(error(instantiation_error, use_module/1))
    ;   on_behalf_of(consult/1, find_source(Specification, Found))
    ->  Path = Found
    ;   Specification = library(Name)
    ->  throw(error(existence_error(library, Name), use_module/1))
    ;   throw(error(existence_error(source_sink, Specification), consult/1))
    ).

library_name(Written, Name) :-
    ( is_of_type(text, Written) -> atom_string(Name, Written) ; Name = Written ).

has_alias(Specification) :-
    compound(Specification),
    functor(Specification, _, 1).

path_text(Path, Text) :-
    (   nonvar(Path), Path = Folder/Name
    ->  require(acyclic, Path),
        path_text(Folder, Start),
        format(atom(Text), '~w/~w', [Start, Name])
    ;   Text = Path
    ).

find_source(Specification, Path) :-
    searched_path(Specification, [], Path),
    source_exists(Path),
    !.

% searched_path(+Specification, +Aliases, -Path): Aliases are being expanded already. One may lead to
% itself, but only so often.
searched_path(Specification, Aliases, Path) :-
    (   has_alias(Specification)
    ->  Specification =.. [Alias, Rest],
        \+ ( select(Alias, Aliases, Others), memberchk(Alias, Others) ),
        alias_folder(Alias, Written),
        searched_path(Written, [Alias|Aliases], Folder),
        path_text(Rest, Tail),
        format(atom(Path), '~w/~w', [Folder, Tail])
    ;   path_text(Specification, Path)
    ).

alias_folder(Alias, Folder) :-
    current_predicate(file_search_path/2),
    user:file_search_path(Alias, Folder).
alias_folder(library, Folder) :-
    current_predicate(library_directory/1),
    user:library_directory(Folder).

% on_behalf_of(+Predicate, +Step): runs Step, and blames any error on Predicate,
% which the user called.
on_behalf_of(Predicate, Step) :-
    catch(take_step(Step), error(Formal, _), blame(Formal, Predicate)).

take_step(open_user) :- open_user.
take_step(include_source(File)) :- include_source(File).
take_step(open_source(File, When, Into)) :- open_source(File, When, Into).
take_step(loaded_module(File, Into, Module)) :- loaded_module(File, Into, Module).
take_step(find_source(Specification, Path)) :- find_source(Specification, Path).
take_step(open_changed_source) :- open_changed_source.

blame(permission_error(call, sandboxed, _), Predicate) :- !,
    throw(error(permission_error(call, sandboxed, Predicate), Predicate)).
blame(Formal, Predicate) :-
    throw(error(Formal, Predicate)).

% Runs declarations in a dry run. It skips any that the program has redefined,
% since that would run the program's code.
run_declarations(Qualified, Number) :-
    strip_module(Qualified, Module, Goals),
    forall(( member(Goal, Goals), \+ predicate_home(Module:Goal, _, _) ),
           run_loader_goal(directive, Module:Goal, Number)).

%! initialization(:Goal) is declaration
% As a directive, runs Goal once the file has loaded; as a goal, at once.
initialization(Goal) :-
    once(Goal).

%! initialization(:Goal, +When) is declaration
% A directive. When is after_load, now, or main to make the file a script.
initialization(Goal, When) :-
    ( When == main -> nb_setval('$main', Goal) ; once(Goal) ).

%! main
% Calls the program's main/1 with the command-line arguments, a list of atoms.
main :-
    current_prolog_flag(argv, Arguments),
    ( \+ current_predicate(main/1), current_predicate(Module:main/1) -> true ; Module = user ),
    (   predicate_properties(Module:main(_), []),
        current_prolog_flag(unknown, error)
    ->  throw(error(existence_error(procedure, main/0), main/0))
    ;   call(Module:main, Arguments)
    ).

%! thread_local(:Indicators) is declaration, meta(:)
% As dynamic/1, since an engine has one thread.
thread_local(Indicators) :-
    dynamic(Indicators).

%! mode(+Modes) is declaration
% A directive of other systems, which is ignored.
mode(_).

%! public(+Predicates) is declaration, meta(:)
% Lets clause/2 read Predicates, which stay static.
public(Predicates) :-
    make_public(Predicates).

%! style_check(+Style)
% A directive: -singleton or -discontiguous stops that warning for the rest of
% the file, and + brings it back.
style_check(_).

%! encoding(+Encoding) is declaration
% A directive of other systems, which is ignored: a file's encoding is detected.
encoding(_).
