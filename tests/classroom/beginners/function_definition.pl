double(X) is X * 2.             %~ permission_error: not a definition | one more argument
