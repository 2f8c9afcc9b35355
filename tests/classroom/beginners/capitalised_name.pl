likes(Mary, tea).               %~ singleton_variable: `Mary` | `mary`
