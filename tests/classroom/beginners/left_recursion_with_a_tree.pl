sentence(Words, Tree) :- phrase(noun_phrase(Parsed), Words), Tree = Parsed.

noun_phrase(np(Determiner, Noun)) --> determiner(Determiner), [Noun].    %~ endless_recursion: `determiner/3` | left recursion | :- table noun_phrase//1.
determiner(the) --> [the].
determiner(owner(Owner)) --> noun_phrase(Owner), [s].
