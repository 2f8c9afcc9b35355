% Declarations and builtins of SWI-Prolog that its own library files count on.

%! expects_dialect(+Dialect) is declaration
% As the first directive of the first file, expects_dialect(swi) does what --dialect swi does.
expects_dialect(Dialect) :-
    require(atom, Dialect),
    (   current_prolog_flag(dialect, Dialect)
    ->  true
    ;   throw(error(permission_error(change, dialect, Dialect), expects_dialect/1))
    ).

%! det(+Indicators) is declaration
% Says that the predicates succeed once. hornlet does not check it, and warns of that.
det(_).

%! $(:Goal)
% Calls Goal, and throws determinism_error/4 unless it succeeds and leaves no choice point.
$(Goal) :-
    (   call_cleanup(Goal, Done = true)
    *-> ( Done == true -> true ; throw(error(determinism_error(Goal, det, nondet, guard_in_caller), ($)/1)) )
    ;   throw(error(determinism_error(Goal, det, fail, guard_in_caller), ($)/1))
    ).

%! predicate_options(+Indicator, +Argument, +Options) is declaration
% Describes a predicate's options to SWI-Prolog's tools. It changes nothing there or here.
predicate_options(_, _, _).

%! noprofile(+Indicators) is declaration
% Hides predicates from a profiler, of which there is none.
noprofile(_).

%! volatile(+Indicators) is declaration
% Keeps predicates out of saved states, of which there are none.
volatile(_).

%! '$clausable'(+Indicator) is declaration
% Lets clause/2 read a static predicate, as it always can with --dialect swi.
'$clausable'(_).

%! '$hide'(+Indicator) is declaration
% Keeps a predicate out of SWI-Prolog's tracer; this one still shows it.
'$hide'(_).

%! is_dict(@Term)
% Fails, because there are no dicts.
is_dict(_) :-
    fail.

%! is_dict(@Term, ?Tag)
% Fails likewise.
is_dict(_, _) :-
    fail.

%! license(+License) is declaration
% Names the licence of a file, for SWI-Prolog's tools. It changes nothing.
license(_).

%! require(+Indicators) is declaration
% Asks for predicates of the library, which are in sight already.
require(_).

%! redefine_system_predicate(+Head) is declaration
% Announces a definition that replaces the library's, which needs no announcing.
redefine_system_predicate(_).

%! compile_predicates(+Indicators)
% Asks for dynamic predicates to be compiled, as they are once they stop changing. They stay dynamic.
compile_predicates(_).

%! set_prolog_stack(+Stack, +Setting)
% Warns that it does nothing: --max-memory limits all the stacks together.
set_prolog_stack(_, _) :-
    print_message(warning, format('hornlet does not heed `set_prolog_stack/2`: `--max-memory` sets the limit', [])).

%! portray_text(+Boolean)
% Warns, unless Boolean is false, that lists of codes are always shown as lists.
portray_text(Wanted) :-
    (   Wanted == false
    ->  true
    ;   print_message(warning, format('hornlet does not heed `portray_text/1`: codes are shown as numbers', []))
    ).

%! blob(@Term, ?Type)
% Term is an atom and Type is text, or Term is the [] of --dialect swi and Type is reserved_symbol.
blob(Term, Type) :-
    ( atom(Term) -> Type = text ; Term == [], Type = reserved_symbol ).
