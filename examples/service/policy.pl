% Who may do what. The service provides caller/1, role/2 and owner/2.

inherits(admin, editor).
inherits(editor, author).
inherits(author, editor).
inherits(author, reader).

% The table lets the hierarchy have a cycle, as it does between editors and authors.
:- table(includes/2).
includes(Role, Lower) :- includes(Role, Middle), inherits(Middle, Lower).
includes(Role, Role).

grants(reader, read, _).
grants(author, comment, _).
grants(admin, replace, policy).

allow(Action, Resource) :-
    caller(User),
    role(User, Role),
    includes(Role, Lower),
    grants(Lower, Action, Resource).
allow(write, Resource) :-
    caller(User),
    owner(Resource, User).

% Every request starts with the tables that are complete by now.
:- initialization(findall(x, ( role(_, Role), includes(Role, _) ), _)).
