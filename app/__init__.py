"""The command line, the running fight and the web page. No rule and no strategy lives here."""
