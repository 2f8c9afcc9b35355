% The predicates and directives that load programs.

%! consult(+Files) is loads
% Loads a file, a list of files, or user for clauses from standard input. It
% fails if there were errors, though the good clauses have been loaded.
consult(Files) :-
    load_all(Files, true).

%! '.'(+File, +Files) is loads
% A list, as a goal, consults its elements.
[File|Files] :-
    consult([File|Files]).

%! ensure_loaded(+Files) is declaration, loads
% Consults each of Files that has not been loaded yet.
ensure_loaded(Files) :-
    load_all(Files, false).

%! use_module(+Files) is declaration, loads
% As ensure_loaded/1; library(Name) succeeds if that library is built in.
use_module(Files) :-
    ensure_loaded(Files).

%! use_module(+File, +Imports) is declaration, loads
% As use_module/1. There is one name space, so Imports makes no difference.
use_module(File, _) :-
    ensure_loaded(File).

%! make
% Consults again each file that has changed.
make :-
    (   on_behalf_of(make/0, open_changed_source)
    ->  ( load_opened -> make ; make, fail )
    ;   true
    ).

load_all(Files, Again) :-
    (   var(Files)
    ->  throw(error(instantiation_error, consult/1))
    ;   is_list(Files),
        \+ ( Files = [Code|_], integer(Code) )
    ->  require(acyclic, Files),
        findall(File, ( member(File, Files), \+ load_all(File, Again) ), [])
    ;   Files = library(Name)
    ->  require_library(Name)
    ;   Files == user
    ->  on_behalf_of(consult/1, open_user),
        load_opened
    ;   ( Files = _/_ -> format(atom(File), '~w', [Files]) ; File = Files ),
        ( on_behalf_of(consult/1, open_source(File, Again)) -> load_opened ; true )
    ).

% on_behalf_of(+Predicate, +Step): an error names Predicate, which users know.
on_behalf_of(Predicate, Step) :-
    catch(take_step(Step), error(Formal, _), blame(Formal, Predicate)).

take_step(open_user) :- open_user.
take_step(open_source(File, Again)) :- open_source(File, Again).
take_step(open_changed_source) :- open_changed_source.

blame(permission_error(call, sandboxed, _), Predicate) :- !,
    throw(error(permission_error(call, sandboxed, Predicate), Predicate)).
blame(Formal, Predicate) :-
    throw(error(Formal, Predicate)).

require_library(Name) :-
    (   \+ ground(Name)
    ->  throw(error(instantiation_error, use_module/1))
    ;   built_in_library(Name)
    ->  true
    ;   throw(error(existence_error(library, Name), use_module/1))
    ).

built_in_library(Name) :-
    memberchk(Name,
              [ aggregate, apply, apply_macros, assoc, backcomp, between, charsio, ctypes,
                dcg/basics, dcg/high_order, dcgs, debug, edinburgh, error, format, gensym, heaps,
                iso_ext, listing, lists, main, occurs, option, ordsets, pairs, pio, plunit,
                pure_input, random, readutil, solution_sequences, sort, statistics, strings,
                system, terms, yall ]).

% In a dry run, one that the program has redefined would run the program.
run_declarations(Goals, Number) :-
    forall(( member(Goal, Goals), functor(Goal, Name, Arity), \+ current_predicate(Name/Arity) ),
           run_loader_goal(directive, Goal, Number)).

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
    Goal =.. [main, Arguments],
    call(Goal).

%! module(+Name, +Exports) is declaration
% A directive that declares the operators among Exports, and does nothing else.
module(_, Exports) :-
    forall(member(op(Priority, Specifier, Names), Exports), op(Priority, Specifier, Names)).

%! mode(+Modes) is declaration
% A directive of other systems, which is ignored.
mode(_).

%! meta_predicate(+Modes) is declaration
% A directive of other systems, which is ignored.
meta_predicate(_).

%! public(+Predicates) is declaration
% A directive of other systems, which is ignored.
public(_).

%! style_check(+Style)
% A directive: -singleton or -discontiguous stops that warning for the rest of
% the file, and + brings it back.
style_check(_).

%! encoding(+Encoding) is declaration
% A directive of other systems, which is ignored: a file's encoding is detected.
encoding(_).
