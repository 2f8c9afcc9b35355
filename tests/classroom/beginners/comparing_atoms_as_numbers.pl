%? agreed(yes)
agreed(Reply) :- Reply =:= yes. %~ not_a_number: `yes` is an atom | `==`
                                %! type_error: `yes` is an atom | `==`
