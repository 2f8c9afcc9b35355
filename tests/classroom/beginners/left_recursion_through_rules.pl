sum --> number.
sum --> addition.    %~ endless_recursion: `addition/2` | left recursion | :- table sum//0.
addition --> sum, "+", number.
number --> "1".
