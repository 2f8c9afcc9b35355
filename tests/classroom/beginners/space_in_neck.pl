hello : - write(hi), nl.        %~ syntax_error: space inside `:-`
positive(X) : - X > 0.          %~ syntax_error: space inside `:-`
