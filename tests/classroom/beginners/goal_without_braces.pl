bit(B) --> [B], member(B, [0, 1]).  %~ undefined_predicate: `member/4` | braces
