"""Write tables and whole analyses as files. Every format escapes the corpus's words."""
