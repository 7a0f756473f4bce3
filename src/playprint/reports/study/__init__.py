"""The report on the study of which paths look alike."""
