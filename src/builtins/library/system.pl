% Flags and clocks.

%! current_prolog_flag(?Flag, ?Value) is iso, enquiry
% Flag has Value.
current_prolog_flag(Flag, Value) :-
    prolog_flags(Flag, Pairs),
    member(Flag-Value, Pairs).

%! create_prolog_flag(+Flag, +Value, +Options) is declaration
% Makes a flag of the program's own; with keep(true), one that exists keeps its value.
create_prolog_flag(Flag, Value, Options) :-
    require(nonvar, Value),
    option(keep(Keep), Options, false),
    create_flag(Flag, Value, Keep).

%! argument_list(-Arguments)
% GNU Prolog's name for the value of the flag argv.
argument_list(Arguments) :-
    current_prolog_flag(argv, Arguments).

%! cpu_time(-Milliseconds)
% The processor time used so far.
cpu_time(Milliseconds) :-
    Milliseconds is truncate(cputime * 1000).

%! user_time(-Milliseconds)
% The same as cpu_time/1.
user_time(Milliseconds) :-
    cpu_time(Milliseconds).

%! real_time(-Milliseconds)
% The time that has passed since the first look at this clock.
real_time(Milliseconds) :-
    statistics(real_time, [Milliseconds, _]).

%! statistics
% Writes the time and memory used so far to user_error.
statistics :-
    Seconds is cputime,
    statistics(inferences, Inferences),
    statistics(memory, [Used, Free]),
    format(user_error, '~3f seconds, ~D inferences~n~D bytes in use, ~D free~n',
           [Seconds, Inferences, Used, Free]).

%! system_time(-Milliseconds)
% Always 0: cpu_time/1 includes the time that the system spends for the program.
system_time(Milliseconds) :-
    statistics(system_time, [Milliseconds, _]).

% statistics/2 for an unbound key.
any_statistic(Key, Value) :-
    member(Key, [ user_time, runtime, system_time, cpu_time, real_time, walltime, cputime, inferences,
                  memory, local_stack, global_stack, trail_stack, atoms ]),
    statistics(Key, Value).

%! trim_stacks
% Another name for garbage_collect/0.
trim_stacks :-
    garbage_collect.

%! garbage_collect_atoms
% Another name for garbage_collect/0.
garbage_collect_atoms :-
    garbage_collect.
