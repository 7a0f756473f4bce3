"""The method of Thureau, Paczian and Bauckhage.

From "Is Bayesian Imitation Learning the Route to Believable Gamebots?"
"""
