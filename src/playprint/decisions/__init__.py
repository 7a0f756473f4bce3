"""Decisions: which option would this player choose?"""
