%? married(cy, X)
married(ann, bob).
married(X, Y) :- married(Y, X). %~ endless_recursion: once its answers run out | another name
                                %! inference_limit: `married/2`
