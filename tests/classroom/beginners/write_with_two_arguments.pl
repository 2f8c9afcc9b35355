%? report(3)
report(N) :-
    write('Total: ', N).        %~ not_a_stream: format
                                %! existence_error: stream | format
