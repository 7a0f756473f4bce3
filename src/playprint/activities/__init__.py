"""What are they doing, and what do they intend?"""
