colour(red).
color(green).
colour(blue).                   %~ separated_clauses: `color/1` | discontiguous
