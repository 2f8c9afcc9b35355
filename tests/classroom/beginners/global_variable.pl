limit = 10.                     %~ permission_error: not a definition | fact
