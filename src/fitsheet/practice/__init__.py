"""Practice for students: in a terminal, and in one offline web page."""
