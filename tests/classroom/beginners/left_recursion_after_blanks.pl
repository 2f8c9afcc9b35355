blanks --> [].
blanks --> " ", blanks.

items --> "x".
items --> blanks, items, ",x".    %~ endless_recursion: before it has read anything | :- table items//0.
