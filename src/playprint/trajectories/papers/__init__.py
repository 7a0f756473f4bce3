"""The methods of two papers by Jason M. Bindewald, Gilbert L. Peterson and Michael E. Miller.

`neighbours`: "Trajectory Generation with Player Modeling".
`clusters`: "Clustering-Based Real-Time Player Modeling".
"""
