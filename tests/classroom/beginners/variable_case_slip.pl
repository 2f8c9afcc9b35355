swap(FirstItem-Second,
     Second-Firstitem).         %~ singleton_variable: `Firstitem` | did you mean `FirstItem`
