"""One module a command, named after it, with its function in `command`. Heavy imports go inside that function."""
