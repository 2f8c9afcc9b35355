sum --> [n].
sum --> sum, [+], [n].          %~ endless_recursion: before it has read anything
