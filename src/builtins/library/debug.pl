% Messages that a program can switch on and off by topic.

%! debug(+Topic)
% Has debug/3 write the messages on Topic; Topic > Stream sends them there.
debug(Request) :-
    ( nonvar(Request), Request = (Topic > Stream) -> true ; Topic-Stream = Request-user_error ),
    set_debug_topic(Topic, to(Stream)).

%! nodebug(?Topic)
% Undoes debug/1.
nodebug(Request) :-
    ( nonvar(Request), Request = (Topic > _) -> true ; Topic = Request ),
    debug_topics(Topics),
    forall(member(Topic-_, Topics), set_debug_topic(Topic, off)).

set_debug_topic(Topic, State) :-
    debug_topics(Topics),
    findall(Other-Own, ( member(Other-Own, Topics), Other \=@= Topic ), Rest),
    nb_setval('$debug_topics', [Topic-State|Rest]).

%! debugging(?Topic)
% debug/1 has switched Topic on.
debugging(Topic) :-
    debugging(Topic, true).

%! debugging(?Topic, ?IsOn)
% debug/1 has been given Topic, and IsOn is true or false.
debugging(Topic, IsOn) :-
    debug_topics(Topics),
    member(Topic-State, Topics),
    ( State == off -> IsOn = false ; IsOn = true ).

%! debug(+Topic, +Template, @Arguments)
% If Topic is switched on, writes a line to user_error, as format/3 does.
debug(Topic, Template, Arguments) :-
    debug_topics(Topics),
    \+ \+ (   memberchk(Topic-to(Stream), Topics)
          ->  format(Stream, '% ', []),
              format(Stream, Template, Arguments),
              nl(Stream)
          ;   true
          ).

%! list_debug_topics
% Writes each topic that debug/1 has been given to user_error, and whether it is on.
list_debug_topics :-
    list_debug_topics([]).

%! list_debug_topics(+Options)
% Like list_debug_topics/0; active(Boolean) keeps only the topics that are on, or off.
list_debug_topics(Options) :-
    require_options(Options, [active(boolean)], debug_option),
    ignore(memberchk(active(IsOn), Options)),
    forall(debugging(Topic, IsOn), format(user_error, '% ~q~t~40| ~a~n', [Topic, IsOn])).

debug_topics(Topics) :-
    (   nb_current('$debug_topics', Current)
    ->  copy_term(Current, Topics)
    ;   Topics = []
    ).
