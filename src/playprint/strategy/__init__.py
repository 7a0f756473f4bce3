"""What kind of opponent is this, and how should the AI answer?"""
