"""The page, in real Chromium, on a screen 320 px wide."""
