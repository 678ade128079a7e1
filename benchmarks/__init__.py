"""Speed and quality figures, each printed beside what it is compared with."""
