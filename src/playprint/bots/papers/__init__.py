"""The method `bayesian`: Bayesian imitation learning, by Thureau, Paczian and Bauckhage."""
