% Streams, operators and character conversions: what needs backtracking or calls a goal.

%! stream_property(?Stream, ?Property) is iso
%  An open stream has the property.
stream_property(Stream, Property) :-
    ( atom(Stream), is_stream(Stream) -> named_stream(Stream, Own) ; Own = Stream ),
    (   nonvar(Property), Property = tty(Boolean)
    ->  stream_property(Own, mode(_)),
        is_terminal(Own),
        Boolean = true
    ;   stream_properties(Own, Property, Pairs),
        member(Own-Property, Pairs)
    ).

%! current_op(?Priority, ?Specifier, ?Name) is iso, enquiry
%  Name is an operator.
current_op(Priority, Specifier, Name) :-
    matching_operators(Priority, Specifier, Name, Operators),
    member(op(Priority, Specifier, Name), Operators).

%! current_char_conversion(?From, ?To) is iso
%  The reader takes the character From for To, when the flag char_conversion is on.
current_char_conversion(From, To) :-
    matching_conversions(From, To, Pairs),
    member(From-To, Pairs).

%! with_output_to(+Sink, :Goal)
%  Runs Goal once, and gives what it writes to Sink: atom(A), string(S), codes(Cs) or chars(Cs).
with_output_to(Sink, Goal) :-
    current_output(Previous),
    begin_capture(Sink, Stream),
    (   catch(Goal, Ball, true)
    ->  set_output(Previous),
        (   var(Ball)
        ->  end_capture(Stream, Sink)
        ;   close(Stream),
            throw(Ball)
        )
    ;   set_output(Previous),
        close(Stream),
        fail
    ).
