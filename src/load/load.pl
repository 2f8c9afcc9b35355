% Loading programs. Rust adds the clauses, and hands over each goal as an errand.

%! consult(+Files)
% Loads a file, a list of files, or user for clauses from standard input. It
% fails if there were errors, though the good clauses have been loaded.
consult(Files) :-
    load_all(Files, true).

%! '.'(+File, +Files)
% A list, as a goal, consults its elements.
[File|Files] :-
    consult([File|Files]).

%! ensure_loaded(+Files)
% Consults each of Files that has not been loaded yet.
ensure_loaded(Files) :-
    load_all(Files, false).

%! use_module(+Files)
% As ensure_loaded/1; library(Name) succeeds if that library is built in.
use_module(Files) :-
    ensure_loaded(Files).

%! use_module(+File, +Imports)
% As use_module/1. There is one name space, so Imports makes no difference.
use_module(File, _) :-
    ensure_loaded(File).

%! make
% Consults again each file that has changed.
make :-
    (   open_changed_source
    ->  ( load_opened -> make ; make, fail )
    ;   true
    ).

load_all(Files, Again) :-
    (   var(Files)
    ->  throw(error(instantiation_error, consult/1))
    ;   is_list(Files)
    ->  findall(File, ( member(File, Files), \+ load_all(File, Again) ), [])
    ;   Files = library(Name)
    ->  require_library(Name)
    ;   Files == user
    ->  open_user,
        load_opened
    ;   ( Files = _/_ -> format(atom(File), '~w', [Files]) ; File = Files ),
        ( open_source(File, Again) -> load_opened ; true )
    ).

require_library(Name) :-
    (   ground(Name),
        built_in_library(Name)
    ->  true
    ;   throw(error(existence_error(library, Name), use_module/1))
    ).

built_in_library(Name) :-
    memberchk(Name,
              [ aggregate, apply, apply_macros, assoc, backcomp, between, charsio, ctypes,
                dcg/basics, dcgs, debug, edinburgh, error, format, gensym, heaps, iso_ext,
                listing, lists, main, ordsets, pairs, plunit, random, readutil,
                solution_sequences, sort, statistics, strings, system, terms, yall ]).

% load_opened: loads the source that was opened last, and closes it.
load_opened :-
    catch(run_errands([]), Ball, ( ignore(close_source), throw(Ball) )),
    close_source.

% run_errands(+Postponed): Postponed are the initialization goals, the last first.
run_errands(Postponed) :-
    (   next_errand(Kind, Goal, Number)
    ->  (   Kind == initialization
        ->  run_errands([Goal-Number|Postponed])
        ;   run_errand(Kind, Goal, Number),
            run_errands(Postponed)
        )
    ;   run_postponed(Postponed)
    ).

run_postponed([]).
run_postponed([Goal-Number|Earlier]) :-
    run_postponed(Earlier),
    run_errand(directive, Goal, Number).

run_errand(directive, Goal, Number) :-
    ( \+ run_directive(Goal, Number) -> errand_failed(Goal) ; true ).
run_errand(condition, Goal, Number) :-
    ( \+ run_directive(Goal, Number) -> true ; take_branch ).
run_errand(declarations, Goals, Number) :-
    % In a rehearsal, one that the program has redefined would run the program.
    forall(( member(Goal, Goals), functor(Goal, Name, Arity), \+ current_predicate(Name/Arity) ),
           run_errand(directive, Goal, Number)).
run_errand(main, Goal, _) :-
    nb_setval('$main', Goal).

run_directive(Goal, Number) :-
    begin_errand(Number),
    catch(Goal, Ball, errand_threw(Ball)).

%! initialization(:Goal)
% As a directive, runs Goal once the file has loaded; as a goal, at once.
initialization(Goal) :-
    once(Goal).

%! initialization(:Goal, +When)
% A directive. When is after_load, now, or main to make the file a script.
initialization(Goal, When) :-
    ( When == main -> nb_setval('$main', Goal) ; once(Goal) ).

%! main
% Calls the program's main/1 with the command-line arguments, a list of atoms.
main :-
    current_prolog_flag(argv, Arguments),
    Goal =.. [main, Arguments],
    call(Goal).

%! module(+Name, +Exports)
% A directive that declares the operators among Exports, and does nothing else.
module(_, Exports) :-
    forall(member(op(Priority, Specifier, Names), Exports), op(Priority, Specifier, Names)).

%! mode(+Modes)
% A directive of other systems, which is ignored.
mode(_).

%! meta_predicate(+Modes)
% A directive of other systems, which is ignored.
meta_predicate(_).

%! public(+Predicates)
% A directive of other systems, which is ignored.
public(_).

%! style_check(+Style)
% A directive of other systems, which is ignored.
style_check(_).

%! encoding(+Encoding)
% A directive of other systems, which is ignored: a file's encoding is detected.
encoding(_).
