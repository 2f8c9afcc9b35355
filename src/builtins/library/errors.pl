% Raising the standard errors.

%! instantiation_error(@Term)
% Raises the error for a Term that is not bound enough.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%! uninstantiation_error(@Culprit)
% Raises the error for a Culprit that should have been unbound.
uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%! type_error(+Type, @Culprit)
% Raises the error for a Culprit that is not of Type.
type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%! domain_error(+Domain, @Culprit)
% Raises the error for a Culprit of the right type that is outside Domain.
domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%! existence_error(+Kind, @Culprit)
% Raises the error for a Culprit that names nothing of that Kind.
existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).

%! existence_error(+Kind, @Culprit, @Where)
% Raises the error for a Culprit that names nothing of that Kind in Where.
existence_error(Kind, Culprit, Where) :-
    throw(error(existence_error(Kind, Culprit, Where), _)).

% The error for a Term that is not of Type, which may be for lack of a value.
wrong_type(Type, Term) :-
    require(nonvar, Term),
    type_error(Type, Term).

%! representation_error(+Limit)
% Raises the error for a value that is past a Limit of the implementation.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%! permission_error(+Action, +Kind, @Culprit)
% Raises the error for an Action that is not allowed on Culprit.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%! assertion(:Goal)
% Raises assertion_failed(Goal) unless Goal succeeds; it binds nothing.
assertion(Goal) :-
    (   \+ Goal
    ->  throw(error(assertion_failed(Goal), _))
    ;   true
    ).

%! resource_error(+Resource)
% Raises the error for a Resource that has run out.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%! syntax_error(+Description)
% Raises the error for text that cannot be parsed.
syntax_error(Description) :-
    throw(error(syntax_error(Description), _)).
