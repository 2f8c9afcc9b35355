% Messages that a program can switch on and off by topic.

%! debug(+Topic)
% Has debug/3 write the messages on Topic.
debug(Topic) :-
    debug_topics(Topics),
    nb_setval('$debug_topics', [Topic|Topics]).

%! nodebug(?Topic)
% Undoes debug/1.
nodebug(Topic) :-
    debug_topics(Topics),
    delete(Topics, Topic, Rest),
    nb_setval('$debug_topics', Rest).

%! debugging(?Topic)
% debug/1 has switched Topic on.
debugging(Topic) :-
    debug_topics(Topics),
    member(Topic, Topics).

%! debug(+Topic, +Template, @Arguments)
% If Topic is switched on, writes a line to user_error, as format/3 does.
debug(Topic, Template, Arguments) :-
    (   \+ debugging(Topic)
    ->  true
    ;   format(user_error, '% ', []),
        format(user_error, Template, Arguments),
        nl(user_error)
    ).

debug_topics(Topics) :-
    (   nb_current('$debug_topics', Current)
    ->  Topics = Current
    ;   Topics = []
    ).
