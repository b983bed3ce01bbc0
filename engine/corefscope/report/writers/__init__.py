"""Tables and whole analyses as files. In every format, corpus words stay text."""
