"""CAVE, from Kerr, Cohen and Adams, "Recognizing Players' Activities and Hidden State" (2011)."""
