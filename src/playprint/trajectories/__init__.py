"""What path would this player take, and who is playing?"""
