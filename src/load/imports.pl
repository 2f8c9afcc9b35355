% Declaring a module, and importing from one.
%
% A request to import is import(Into, Imports, Export). Imports is all, a list or except(List), and
% Export is true if Into passes on what it gets.

%! module(+Name, +Exports) is declaration
% A directive: the rest of the file is the module Name, which offers the
% predicates and operators in Exports.
module(Name, Exports) :-
    (   enter_module(Name)
    ->  must_be(list, Exports),
        export_each(Exports, Name)
    ;   forall(member(op(Priority, Specifier, Names), Exports), op(Priority, Specifier, Names))
    ).

%! export(:Exports) is declaration, meta(:)
% Adds a predicate, an operator, or a list or sequence of them, to a module's exports.
export(Qualified) :-
    strip_module(Qualified, Module, Exports),
    (   is_list(Exports)
    ->  export_each(Exports, Module)
    ;   export_each([Exports], Module)
    ).

export_each([], _).
export_each([Export|Exports], Module) :-
    (   nonvar(Export),
        Export = op(Priority, Specifier, Names)
    ->  export_operators(Module, Priority, Specifier, Names)
    ;   current_prolog_flag(dialect, swi)
    ->  export_predicates(Module:Export)
    ;   % Where nothing is private, a faulty export does no harm.
        catch(export_predicates(Module:Export), error(type_error(_, _), _), true)
    ),
    export_each(Exports, Module).

%! import(:Indicator) is declaration, meta(:)
% Makes Module:Name/Arity visible in the module that is being loaded, or else in user.
import(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    source_module(Into),
    import_item(Indicator, Item),
    import_one(Item, Module, import(Into, [Indicator], false)).

%! set_module(:Property) is declaration, meta(:)
% A directive. Property is base(Module), to inherit from Module, or class(Class), which is ignored.
set_module(Qualified) :-
    strip_module(Qualified, Module, Property),
    must_be(nonvar, Property),
    (   Property = base(Base)
    ->  set_base_module(Module, Base)
    ;   Property = class(_)
    ->  true
    ;   domain_error(module_property, Property)
    ).

% import_module(+Module, +Request)
import_module(Module, Request) :-
    Request = import(Into, Imports, _),
    ( Imports == all -> add_importer(Module, Into) ; true ),
    module_exports(Module, Indicators, Operators),
    chosen_imports(Imports, Indicators, Operators, Items),
    import_each(Items, Module, Request).

% refresh_importers(+Module): it has been loaded, maybe again and with more exports.
refresh_importers(Module) :-
    module_importers(Module, Importers),
    forall(member(Into, Importers), import_module(Module, import(Into, all, false))).

% chosen_imports(+Imports, +Indicators, +Operators, -Items): an item is op/3, or Name/Arity-NewName.
chosen_imports(Imports, Indicators, Operators, Items) :-
    must_be(nonvar, Imports),
    (   Imports == all
    ->  chosen_imports(except([]), Indicators, Operators, Items)
    ;   Imports = except(Written)
    ->  import_items(Written, Exceptions),
        findall(Item, excepted_import(Exceptions, Indicators, Operators, Item), Items)
    ;   import_items(Imports, Listed),
        findall(Item, listed_import(Listed, Operators, Item), Items)
    ).

excepted_import(Exceptions, Indicators, _, Name/Arity-NewName) :-
    member(Name/Arity, Indicators),
    ( memberchk(Name/Arity-Other, Exceptions) -> Other \== Name, NewName = Other ; NewName = Name ).
excepted_import(Exceptions, _, Operators, Operator) :-
    member(Operator, Operators),
    \+ memberchk(Operator, Exceptions).

% An operator with variables in it picks among the exported ones.
listed_import(Listed, Operators, Item) :-
    member(Item, Listed),
    ( ground(Item) -> true ; member(Item, Operators) ).

import_items(Written, Items) :-
    must_be(list, Written),
    findall(Item, ( member(Each, Written), import_item(Each, Item) ), Items).

import_item(Written, Item) :-
    must_be(nonvar, Written),
    (   Written = op(_, _, _)
    ->  Item = Written
    ;   Written = as(Indicator, NewName)
    ->  must_be(atom, NewName),
        imported_indicator(Indicator, Name, Arity),
        Item = Name/Arity-NewName
    ;   imported_indicator(Written, Name, Arity),
        Item = Name/Arity-Name
    ).

imported_indicator(Indicator, Name, Arity) :-
    must_be(ground, Indicator),
    (   Indicator = Name/Arity, atom(Name), integer(Arity)
    ->  true
    ;   Indicator = Name//Written, atom(Name), integer(Written)
    ->  Arity is Written + 2
    ;   type_error(predicate_indicator, Indicator)
    ).

import_each([], _, _).
import_each([Item|Items], Module, Request) :-
    import_one(Item, Module, Request),
    import_each(Items, Module, Request).

% Module may be library(Name), for a bundled library whose names are all in sight already.
import_one(op(Priority, Specifier, Names), _, import(Into, _, Export)) :-
    (   Export == true
    ->  export_operators(Into, Priority, Specifier, Names)
    ;   op(Priority, Specifier, Into:Names)
    ).
import_one(Name/Arity-NewName, Module, import(Into, _, Export)) :-
    (   atom(Module)
    ->  % A module may pass on a builtin of the standard, which is in sight already.
        catch(import_predicate(Into:NewName/Arity, Module, Name),
              error(permission_error(modify, static_procedure, Name/Arity), _),
              true)
    ;   NewName == Name
    ->  true
    ;   import_predicate(Into:NewName/Arity, system, Name)
    ),
    ( Export == true -> export_predicates(Into:NewName/Arity) ; true ).

% import_library(+Path, +Request): library(Path) is bundled.
import_library(Path, Request) :-
    ( memberchk(Path, [clp/clpfd, 'clp/clpfd']) -> Name = clpfd ; Name = Path ),
    Request = import(Into, Imports, _),
    (   library_module(Name, Exports)
    ->  forall(member(Export, Exports), offer_from_library(Export, Name)),
        import_module(Name, Request),
        library_imported(Name)
    ;   Imports == all
    ->  prefer_library(Into)
    ;   prefer_library(Into),
        % The exceptions are the only names that need anything done: they may be renamed.
        ( nonvar(Imports), Imports = except(Listed) -> true ; Listed = Imports ),
        chosen_imports(Listed, [], [], Items),
        import_each(Items, library(Name), Request)
    ).

offer_from_library(Indicator = Original, Module) :-
    import_from_library(Module, Indicator, Original),
    export_predicates(Module:Indicator).
offer_from_library(op(Priority, Specifier, Names), Module) :-
    export_operators(Module, Priority, Specifier, Names).

% library_module(?Name, ?Exports): the bundled libraries whose names a program sees only once it has
% imported them. An export is an operator, or Name/Arity = Original for a predicate of the library.
library_module(clpfd, Exports) :-
    clpfd_exports(Exports).
library_module(record, [op(1150, fx, record), record/1 = define_record]).

% library_imported(+Name): what is to be done at each import of such a library.
library_imported(Name) :-
    ( Name == clpfd -> fd_adopt_clpfd ; true ).
