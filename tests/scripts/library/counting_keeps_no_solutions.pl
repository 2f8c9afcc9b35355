% memory: 1 MiB
?- aggregate_all(count, between(1, 100000, _), Count), aggregate_all(sum(_N), between(1, 100000, _N), Sum).
% expect: Count = 100000, Sum = 5000050000
