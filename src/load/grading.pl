% What a grader runs: loading a directive at a time, and one test. See batch.rs.

% load_step(+Author, -HasMore): loads as far as one directive, and runs it.
% Author is teacher or student.
load_step(Author, HasMore) :-
    (   next_loader_goal(Kind, Goal, Number)
    ->  HasMore = true,
        begin_directive(Number),
        strip_module(Goal, Module, Plain),
        ( admit_directive -> authors_goal(Author, Kind, Module, Plain, Goal, Number) ; true )
    ;   HasMore = false,
        (   finish_module(Module, Into)
        ->  import_module(Module, import(Into, all, false))
        ;   true
        ),
        ( Author == teacher -> swap_postponed_goals(Goals, []), run_postponed(Goals) ; true )
    ).

authors_goal(Author, Kind, Module, Plain, Goal, Number) :-
    (   is_left_to_the_grader(Author, Kind, Plain)
    ->  true
    ;   Kind == initialization
    ->  swap_postponed_goals(Earlier, [Goal-Number|Earlier])
    ;   Kind == directive,
        files_to_load(Plain, Files, Libraries),
        Files = [_|_]
    ->  catch(load_from_batch(Files, Libraries, Module, Plain), Ball, directive_threw(Ball))
    ;   % A header would take the teacher's clauses out of their concealed module.
        Author == teacher,
        Kind == directive,
        subsumes_term(module(_, _), Plain)
    ->  arg(2, Plain, Exports),
        forall(member(op(Priority, Type, Names), Exports), op(Priority, Type, Module:Names))
    ;   run_loader_goal(Kind, Goal, Number)
    ).

is_left_to_the_grader(_, main, _).
is_left_to_the_grader(student, initialization, _).
is_left_to_the_grader(_, Kind, Goal) :-
    Kind \== expansion,
    ( subsumes_term((_, _), Goal) -> arg(1, Goal, First) ; First = Goal ),
    callable(First),
    functor(First, Name, _),
    memberchk(Name, [run_tests, load_test_files]).

swap_postponed_goals(Before, After) :-
    ( global_value('$postponed', Goals) -> Before = Goals ; Before = [] ),
    nb_setval('$postponed', After).

% The directive comes again after each file that it has had to wait for.
load_from_batch(Files, Libraries, Into, Directive) :-
    (   member(File, Files),
        file_is_waiting(File)
    ->  add_generated((:- Directive)),
        open_waiting_file(File)
    ;   ignore(ensure_loaded(Into:Libraries)),
        Directive =.. [Name, _|More],
        ( More = [Imports], memberchk(Name, [use_module, reexport]) -> true ; Imports = all ),
        ( Name == reexport -> Export = true ; Export = false ),
        forall(( member(File, Files), module_of_batch_file(File, Module) ),
               ignore(import_module(Module, import(Into, Imports, Export))))
    ).

% files_to_load(+Directive, -Files, -Libraries): Files are atoms.
files_to_load(Directive, Files, Libraries) :-
    (   is_list(Directive)
    ->  Wanted = Directive
    ;   compound(Directive),
        Directive =.. [Name, First|_],
        memberchk(Name, [consult, reconsult, ensure_loaded, use_module, reexport, load_files, include]),
        ( is_list(First), \+ ( First = [Code|_], integer(Code) ) -> Wanted = First ; Wanted = [First] )
    ),
    ground(Wanted),
    findall(library(Library), member(library(Library), Wanted), Libraries),
    findall(File, ( member(Each, Wanted), Each \= library(_), file_to_load(Each, File) ), Files).

file_to_load(Written, File) :-
    ( is_list(Written) -> format(atom(File), '~s', [Written]) ; format(atom(File), '~w', [Written]) ).

% graded_outcome(+Module, +Key, -Outcome): as test_outcome/2, with the unit set up
% for this test alone.
graded_outcome(Module, Key, Outcome) :-
    Test = Module:'$test'(Key, _, _, _, _),
    once(any_clause(Test, _)),
    open_unit(Module, State),
    outcome_and_close(State, Test, Outcome),
    !.
