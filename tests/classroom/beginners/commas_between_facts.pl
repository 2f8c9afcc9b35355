colour(red), colour(green).     %~ permission_error: comma | full stop
