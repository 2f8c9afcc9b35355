% The environment, the command line, and other programs.

%! setenv(+Name, +Value) is outside
% Sets an environment variable, for this engine and the commands that it runs.
setenv(Name, Value) :-
    change_environment(Name, [Value]).

%! unsetenv(+Name) is outside
% Removes an environment variable likewise.
unsetenv(Name) :-
    change_environment(Name, []).

%! environ(?Name, ?Value) is outside
% Like getenv/2, but can give every variable.
environ(Name, Value) :-
    (   var(Name)
    ->  environment_names(Names),
        member(Name, Names)
    ;   require(atom, Name)
    ),
    getenv(Name, Value).

%! argument_counter(-Count)
% The command line has Count words: hornlet, and the program's arguments.
argument_counter(Count) :-
    argument_list(Arguments),
    length([hornlet|Arguments], Count).

%! argument_value(+Index, -Argument)
% Argument is the word at Index, counting from 0.
argument_value(Index, Argument) :-
    require(not_less_than_zero, Index),
    argument_list(Arguments),
    nth0(Index, [hornlet|Arguments], Argument).

%! shell(+Command) is outside
% Like shell/2, but fails unless the status is 0.
shell(Command) :-
    shell(Command, 0).

%! shell(+Command, -Status) is outside
% Runs the text Command with sh, or cmd on Windows, on the standard streams of the process; a time limit ends it.
shell(Command, Status) :-
    run_in_shell(Command, Status).

%! system(+Command) is outside
% GNU Prolog's name for shell/1.
system(Command) :-
    shell(Command, 0).

%! system(+Command, -Status) is outside
% GNU Prolog's name for shell/2.
system(Command, Status) :-
    shell(Command, Status).

%! spawn(+Program, +Arguments) is outside
% Like spawn/3, but fails unless the status is 0.
spawn(Program, Arguments) :-
    spawn(Program, Arguments, 0).

%! spawn(+Program, +Arguments, -Status) is outside
% Like shell/2, but runs Program with a list of Arguments, and no shell.
spawn(Program, Arguments, Status) :-
    run_program(Program, Arguments, Status).

%! prolog_pid(-Number) is outside
% Number identifies this process.
prolog_pid(Number) :-
    process_facts(Number, _, _).

%! architecture(-Name) is outside
% Name is the kind of processor, such as x86_64.
architecture(Name) :-
    process_facts(_, Name, _).

%! os_version(-Name) is outside
% Name is the operating system, such as linux.
os_version(Name) :-
    process_facts(_, _, Name).

%! at_halt(:Goal) is outside
% Has halt/0, halt/1 or the end of the command call Goal: the newest first, and then those of directives in order.
at_halt(Goal) :-
    require(callable, Goal),
    ( global_value('$halt_goals', Others) -> true ; Others = [] ),
    ( prolog_load_context(source, _) -> append(Others, [Goal], Goals) ; Goals = [Goal|Others] ),
    nb_setval('$halt_goals', Goals).

halt_after_goals(Status) :-
    run_halt_goals,
    halt(Status).

% A goal leaves the list before it runs, so one that halts is not run again.
run_halt_goals :-
    (   global_value('$halt_goals', [Goal|Goals])
    ->  nb_setval('$halt_goals', Goals),
        (   catch(Goal, Ball, print_message(warning, Ball))
        ->  true
        ;   print_message(warning, format('the goal `~q` of `at_halt/1` failed', [Goal]))
        ),
        run_halt_goals
    ;   nb_delete('$halt_goals')
    ).
